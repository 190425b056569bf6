MODEL (
  name mesh.seeded,
  kind SEED (path '../seeds/sales.csv'),
  columns (id INT, item TEXT, price DECIMAL(10, 2), day DATE)
);
