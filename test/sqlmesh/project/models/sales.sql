MODEL (name mesh.sales, kind INCREMENTAL_BY_TIME_RANGE (time_column day), description 'Sales by day');

SELECT id, item, price, day FROM mesh.seeded WHERE day BETWEEN @start_date AND @end_date
