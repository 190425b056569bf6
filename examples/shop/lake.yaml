layout: { preset: dbt }
