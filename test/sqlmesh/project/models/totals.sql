MODEL (name mesh.totals, kind FULL, audits (not_null(columns := (item)), unique_values(columns := (item))));

SELECT item, sum(price) AS total FROM mesh.sales GROUP BY item
