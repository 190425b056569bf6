MODEL (name mesh.latest, kind INCREMENTAL_BY_UNIQUE_KEY (unique_key item));

SELECT item, max(day) AS day FROM mesh.sales GROUP BY item
