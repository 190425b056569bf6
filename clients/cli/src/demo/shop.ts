/** The sample data: a shop's two years of trade. Every value comes from a row's number, so it is the same in every lake. */
import { quoteText } from "@lakehouse/sql";

export const demoSchema = "demo";

interface Relation {
  kind: "TABLE" | "VIEW";
  name: string;
  comment: string;
  /** Comments, by column. */
  columns: Record<string, string>;
  query: string;
}

/** SQL for a number from 0 to `count - 1`. Another `salt` gives an unrelated one for the same row. */
const draw = (salt: string, count: number) => `(md5_number_lower('${salt}' || i) % ${count})::INTEGER`;

function oneOf(salt: string, words: string): string {
  const choices = words.split(" ").map(quoteText);
  return `[${choices}][1 + ${draw(salt, choices.length)}]`;
}

const relations: Relation[] = [
  {
    kind: "TABLE",
    name: "customers",
    comment: "One row for each customer",
    columns: {
      country: "A two-letter code, such as DE",
      region: "Europe, Americas or Asia",
      segment: "consumer or business",
    },
    query: `SELECT id, 'Customer ' || id AS name, 'customer' || id || '@example.com' AS email, country,
        CASE WHEN country IN ('US', 'BR', 'CA') THEN 'Americas' WHEN country IN ('JP', 'IN') THEN 'Asia' ELSE 'Europe' END AS region,
        segment, joined_on
      FROM (
        SELECT i::INTEGER AS id, ${oneOf("country", "US US US DE DE FR GB SE BR CA JP IN")} AS country,
          ${oneOf("segment", "consumer consumer consumer business")} AS segment,
          DATE '2021-01-01' + ${draw("joined", 1095)} AS joined_on
        FROM range(1, 2001) AS numbers(i)
      )`,
  },
  {
    kind: "TABLE",
    name: "products",
    comment: "What the shop sells",
    columns: { category: "kitchen, office, garden or travel", price: "The price of one, in euros" },
    query: `SELECT i::INTEGER AS id,
        ['Oak', 'Steel', 'Linen', 'Glass', 'Copper'][1 + i % 5] || ' '
          || ['bowl', 'lamp', 'planter', 'flask', 'tray', 'shelf', 'bench', 'case'][1 + i % 8] AS name,
        ['kitchen', 'office', 'garden', 'travel'][1 + i % 4] AS category,
        ((500 + ${draw("price", 14_500)}) / 100)::DECIMAL(8,2) AS price
      FROM range(1, 41) AS numbers(i)`,
  },
  {
    kind: "TABLE",
    name: "orders",
    comment: "One row for each order, of one product",
    columns: {
      customer_id: "The id in customers",
      product_id: "The id in products",
      amount: "What was paid, in euros. Its sum is revenue",
      status: "delivered, shipped, returned or cancelled",
      coupon: "NULL if none was used",
    },
    query: `SELECT o.id, customer_id, product_id, ordered_at, quantity, (quantity * price)::DECIMAL(10,2) AS amount, status, coupon
      FROM (
        SELECT i::INTEGER AS id, 1 + ${draw("customer", 1950)} AS customer_id, 1 + ${draw("product", 40)} AS product_id,
          TIMESTAMP '2024-01-01' + to_seconds((pow(i / 100001, 0.8) * 731 * 86400)::BIGINT) AS ordered_at,
          1 + ${draw("quantity", 5)} AS quantity,
          ${oneOf("status", `${"delivered ".repeat(8)}shipped shipped returned cancelled`)} AS status,
          CASE WHEN ${draw("coupon", 10)} = 0 THEN ${oneOf("code", "WELCOME SPRING AUTUMN")} END AS coupon
        FROM range(1, 100001) AS numbers(i)
      ) o JOIN ${demoSchema}.products p ON p.id = product_id ORDER BY o.id`,
  },
  {
    kind: "VIEW",
    name: "monthly_revenue",
    comment: "Orders and revenue by month and region",
    columns: {},
    query: `SELECT date_trunc('month', ordered_at)::DATE AS month, region, count(*) AS orders, sum(amount) AS revenue
      FROM ${demoSchema}.orders o JOIN ${demoSchema}.customers c ON c.id = o.customer_id GROUP BY ALL`,
  },
];

/** In order. Each may be run again. */
export const shopStatements = [
  `CREATE SCHEMA IF NOT EXISTS ${demoSchema}`,
  ...relations.flatMap(({ kind, name, comment, columns, query }) => [
    `CREATE ${kind} IF NOT EXISTS ${demoSchema}.${name} AS ${query}`,
    `COMMENT ON ${kind} ${demoSchema}.${name} IS ${quoteText(comment)}`,
    ...Object.entries(columns).map(
      ([column, text]) => `COMMENT ON COLUMN ${demoSchema}.${name}.${column} IS ${quoteText(text)}`,
    ),
  ]),
];
