/** Questions about the demo's data, from easy to hard. They and their answers are model-labelled. */
import type { Case } from "./cases.ts";

export const demoCases: Case[] = [
  {
    question: "How many customers are there?",
    sql: "SELECT count(*) FROM demo.customers",
  },
  {
    question: "What is the highest price of a product?",
    sql: "SELECT max(price) FROM demo.products",
  },
  {
    question: "List the distinct categories of products.",
    sql: "SELECT DISTINCT category FROM demo.products",
  },
  {
    question: "How many orders have the status returned?",
    sql: "SELECT count(*) FROM demo.orders WHERE status = 'returned'",
  },
  {
    question: "What is the average amount of all orders?",
    sql: "SELECT avg(amount) FROM demo.orders",
  },
  {
    question: "How many customers are there in each region?",
    sql: "SELECT region, count(*) FROM demo.customers GROUP BY ALL",
  },
  {
    question: "What are the names of the three most expensive products, the dearest first?",
    sql: "SELECT name FROM demo.products ORDER BY price DESC LIMIT 3",
    ordered: true,
  },
  {
    question: "How many orders used a coupon?",
    sql: "SELECT count(coupon) FROM demo.orders",
  },
  {
    question: "How many business customers are in Germany?",
    sql: "SELECT count(*) FROM demo.customers WHERE segment = 'business' AND country = 'DE'",
  },
  {
    question: "What is the total amount of orders for each status, largest first?",
    sql: "SELECT status, sum(amount) FROM demo.orders GROUP BY ALL ORDER BY 2 DESC",
    ordered: true,
  },
  {
    question: "How many orders were placed in March 2025?",
    sql: "SELECT count(*) FROM demo.orders WHERE date_trunc('month', ordered_at) = '2025-03-01'",
  },
  {
    question: "How many customers joined in each year? Give the year as a number.",
    sql: "SELECT year(joined_on), count(*) FROM demo.customers GROUP BY ALL",
  },
  {
    question: "What is the revenue of each product category, over all orders?",
    sql: "SELECT category, sum(amount) FROM demo.orders JOIN demo.products p ON p.id = product_id GROUP BY ALL",
  },
  {
    question: "Name the five customers with the highest total amount over all their orders, highest first.",
    sql: "SELECT name FROM demo.orders JOIN demo.customers c ON c.id = customer_id GROUP BY name ORDER BY sum(amount) DESC LIMIT 5",
    ordered: true,
  },
  {
    question: "How many customers have never placed an order?",
    sql: "SELECT count(*) FROM demo.customers WHERE id NOT IN (SELECT customer_id FROM demo.orders)",
  },
  {
    question: "Which countries have more than 300 customers?",
    sql: "SELECT country FROM demo.customers GROUP BY country HAVING count(*) > 300",
  },
  {
    question: "What percentage of all orders was cancelled, from 0 to 100?",
    sql: "SELECT 100 * avg((status = 'cancelled')::INTEGER) FROM demo.orders",
  },
  {
    question: "How many units of garden products were delivered to customers in Asia?",
    sql: "SELECT sum(quantity) FROM demo.orders JOIN demo.products p ON p.id = product_id JOIN demo.customers c ON c.id = customer_id WHERE category = 'garden' AND status = 'delivered' AND region = 'Asia'",
  },
  {
    question: "For each category, give the category and the name of its cheapest product.",
    sql: "SELECT category, arg_min(name, price) FROM demo.products GROUP BY ALL",
  },
  {
    question: "By how many euros did the revenue of 2025 exceed that of 2024, over all orders?",
    sql: "SELECT sum(amount) FILTER (year(ordered_at) = 2025) - sum(amount) FILTER (year(ordered_at) = 2024) FROM demo.orders",
  },
];
