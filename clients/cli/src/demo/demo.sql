-- The demo lake: a shop's two years of trade, and who may see what of it. The script may be run again.
-- It is one transaction, so nobody ever reads a table without its policy.
BEGIN;

CREATE SCHEMA IF NOT EXISTS demo;

-- Every value comes from a row's number, so it is the same in every lake. Another salt gives an unrelated one for that row.
CREATE MACRO demo.draw(salt, i, count) AS (md5_number_lower(salt || i) % count)::INTEGER;
CREATE MACRO demo.one_of(salt, i, words) AS
  string_split(words, ' ')[1 + demo.draw(salt, i, len(string_split(words, ' ')))];

CREATE TABLE IF NOT EXISTS demo.customers AS
SELECT id, 'Customer ' || id AS name, 'customer' || id || '@example.com' AS email, country,
  CASE WHEN country IN ('US', 'BR', 'CA') THEN 'Americas' WHEN country IN ('JP', 'IN') THEN 'Asia' ELSE 'Europe' END AS region,
  segment, joined_on
FROM (
  SELECT i::INTEGER AS id, demo.one_of('country', i, 'US US US DE DE FR GB SE BR CA JP IN') AS country,
    demo.one_of('segment', i, 'consumer consumer consumer business') AS segment,
    DATE '2021-01-01' + demo.draw('joined', i, 1095) AS joined_on
  FROM range(1, 2001) AS numbers(i)
);
COMMENT ON TABLE demo.customers IS 'One row for each customer';
COMMENT ON COLUMN demo.customers.country IS 'A two-letter code, such as DE';
COMMENT ON COLUMN demo.customers.region IS 'Europe, Americas or Asia';
COMMENT ON COLUMN demo.customers.segment IS 'consumer or business';

CREATE TABLE IF NOT EXISTS demo.products AS
SELECT i::INTEGER AS id,
  ['Oak', 'Steel', 'Linen', 'Glass', 'Copper'][1 + i % 5] || ' '
    || ['bowl', 'lamp', 'planter', 'flask', 'tray', 'shelf', 'bench', 'case'][1 + i % 8] AS name,
  ['kitchen', 'office', 'garden', 'travel'][1 + i % 4] AS category,
  ((500 + demo.draw('price', i, 14500)) / 100)::DECIMAL(8,2) AS price
FROM range(1, 41) AS numbers(i);
COMMENT ON TABLE demo.products IS 'What the shop sells';
COMMENT ON COLUMN demo.products.category IS 'kitchen, office, garden or travel';
COMMENT ON COLUMN demo.products.price IS 'The price of one, in euros';

CREATE TABLE IF NOT EXISTS demo.orders AS
SELECT o.id, customer_id, product_id, ordered_at, quantity, (quantity * price)::DECIMAL(10,2) AS amount, status, coupon
FROM (
  SELECT i::INTEGER AS id, 1 + demo.draw('customer', i, 1950) AS customer_id, 1 + demo.draw('product', i, 40) AS product_id,
    TIMESTAMP '2024-01-01' + to_seconds((pow(i / 100001, 0.8) * 731 * 86400)::BIGINT) AS ordered_at,
    1 + demo.draw('quantity', i, 5) AS quantity,
    demo.one_of('status', i, repeat('delivered ', 8) || 'shipped shipped returned cancelled') AS status,
    CASE WHEN demo.draw('coupon', i, 10) = 0 THEN demo.one_of('code', i, 'WELCOME SPRING AUTUMN') END AS coupon
  FROM range(1, 100001) AS numbers(i)
) o JOIN demo.products p ON p.id = product_id ORDER BY o.id;
COMMENT ON TABLE demo.orders IS 'One row for each order, of one product';
COMMENT ON COLUMN demo.orders.customer_id IS 'The id in customers';
COMMENT ON COLUMN demo.orders.product_id IS 'The id in products';
COMMENT ON COLUMN demo.orders.amount IS 'What was paid, in euros. Its sum is revenue';
COMMENT ON COLUMN demo.orders.status IS 'delivered, shipped, returned or cancelled';
COMMENT ON COLUMN demo.orders.coupon IS 'NULL if none was used';

CREATE VIEW IF NOT EXISTS demo.monthly_revenue AS
SELECT date_trunc('month', ordered_at)::DATE AS month, region, count(*) AS orders, sum(amount) AS revenue
FROM demo.orders o JOIN demo.customers c ON c.id = o.customer_id GROUP BY ALL;
COMMENT ON VIEW demo.monthly_revenue IS 'Orders and revenue by month and region';

DROP MACRO demo.one_of;
DROP MACRO demo.draw;

ALTER TABLE demo.customers SET ROW FILTER (region = 'Europe');
ALTER TABLE demo.customers ADD EXEMPT GROUP engineers;
ALTER TABLE demo.orders SET ROW FILTER (customer_id IN (SELECT id FROM demo.customers WHERE region = 'Europe'));
ALTER TABLE demo.orders ADD EXEMPT GROUP engineers;

ALTER TAG demo_pii SET MASK digest;
ALTER TAG demo_pii ADD EXEMPT GROUP engineers;
ALTER TABLE demo.customers ALTER COLUMN email SET TAG demo_pii;

GRANT SELECT ON SCHEMA demo TO GROUP analysts;
GRANT WRITE ON SCHEMA demo TO GROUP engineers;

COMMIT;
