/**
 * A grammar of statements that name one table once, at any position. `<Q>` is a query of one integer column `a`, `<E>`
 * an integer expression, `<F>` an item of a FROM clause with a column `a`, and `<T>` the table.
 */
import type { Random } from "@lakehouse/testing";

const lines = (text: string): string[] => text.trim().split(/\n\s*/);

const forms = {
  Q: lines(`
    SELECT a FROM <F>
    FROM <F> SELECT a
    TABLE <T>
    SELECT <E> AS a
    SELECT a: <E>
    SELECT 1 AS a WHERE <E> > 0
    SELECT 1 AS a GROUP BY <E>
    SELECT 1 AS a GROUP BY GROUPING SETS ((<E>), ())
    SELECT 1 AS a HAVING <E> > 0
    SELECT 1 AS a QUALIFY row_number() OVER () <= <E>
    SELECT 1 AS a ORDER BY <E>
    SELECT 1 AS a LIMIT <E>
    SELECT 1 AS a LIMIT (<E>) %
    SELECT 1 AS a OFFSET <E>
    SELECT DISTINCT ON (<E>) 1 AS a
    SELECT * REPLACE (<E> AS a) FROM (SELECT 1 AS a)
    SELECT COLUMNS('a') + <E> AS a FROM (SELECT 1 AS a)
    SELECT sum(<E>) AS a
    SELECT sum(1) FILTER (WHERE <E> > 0) AS a
    SELECT first(1 ORDER BY <E>) AS a
    SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY <E>) AS a
    SELECT sum(<E>) OVER () AS a
    SELECT sum(1) OVER (PARTITION BY <E>) AS a
    SELECT sum(1) OVER (ORDER BY <E>) AS a
    SELECT sum(1) OVER (ROWS BETWEEN <E> PRECEDING AND CURRENT ROW) AS a
    SELECT sum(1) OVER (ROWS BETWEEN CURRENT ROW AND <E> FOLLOWING) AS a
    SELECT sum(1) FILTER (WHERE <E> > 0) OVER () AS a
    SELECT first_value(1 ORDER BY <E>) OVER () AS a
    SELECT lag(1, <E>) OVER () AS a
    SELECT lag(1, 1, <E>) OVER () AS a
    SELECT sum(1) OVER w + count(1) OVER w AS a WINDOW w AS (ORDER BY <E>)
    (<Q>) UNION ALL SELECT 1
    SELECT 1 AS a UNION SELECT 2 EXCEPT (<Q>)
    SELECT 1 AS a UNION BY NAME (<Q>)
    SELECT 1 AS a UNION ALL SELECT <E> ORDER BY 1
    WITH c AS (<Q>) FROM c
    WITH c AS MATERIALIZED (<Q>), d AS (FROM c) FROM d
    WITH unused AS (<Q>) SELECT 1 AS a
    WITH RECURSIVE r AS ((<Q>) UNION SELECT a FROM r) FROM r
    WITH RECURSIVE r AS (SELECT 1 AS a UNION SELECT a FROM r WHERE a > <E>) FROM r
    WITH t AS (<Q>) FROM t
    WITH T AS (SELECT a FROM <F>) FROM "t"
    WITH early AS (<Q>), t AS (SELECT 1 AS a) FROM early
    WITH RECURSIVE early AS (<Q>), t AS (SELECT 1 AS a) FROM early
    WITH RECURSIVE t AS ((<Q>) UNION SELECT a FROM t) FROM t
    (WITH t AS (SELECT 1 AS a) FROM t) UNION ALL (<Q>)
    SELECT x.a FROM (WITH t AS (SELECT 1 AS a) FROM t) AS y, (<Q>) AS x
    SELECT (WITH t AS (SELECT 1) FROM t) + <E> AS a
    SELECT x.a FROM (SELECT 1 AS b) AS t, (<Q>) AS x
    SELECT count(*) AS a FROM (DESCRIBE <T>)
    SELECT count(*) AS a FROM (SUMMARIZE <T>)
    SELECT count(*) AS a FROM (DESCRIBE FROM <F>)
    SELECT count(*) AS a FROM (SUMMARIZE SELECT <E> AS a)
    SELECT count(*) AS a FROM (PIVOT <T> ON a IN (1, 2))
    SELECT count(*) AS a FROM (PIVOT (<Q>) ON a IN (1, 2))
    SELECT value AS a FROM (UNPIVOT (<Q>) ON a)`),
  F: lines(`
    <T>
    <T> AS x(a)
    x: <T>
    ONLY <T>
    <T> TABLESAMPLE 100 PERCENT (bernoulli)
    (<Q>)
    (VALUES (<E>)) AS x(a)
    (VALUES (1), (<E>)) AS x(a)
    unnest([<E>]) AS x(a)
    range(least(<E>, 2)) AS x(a)
    (SELECT 1 AS b), LATERAL (<Q>)
    (<Q>) LEFT JOIN (SELECT 1 AS b) ON a = b
    (SELECT 1 AS b) FULL JOIN (<Q>) ON a = b
    (SELECT 1 AS a) SEMI JOIN (<Q>) USING (a)
    (SELECT 1 AS b) POSITIONAL JOIN (<Q>)
    ((SELECT 1 AS b) CROSS JOIN <T>)
    (SELECT 1 AS a) JOIN (SELECT 1 AS b) ON b = <E>
    (<Q>) UNPIVOT (a FOR name IN (a))`),
  E: lines(`
    (SELECT count(*) FROM <F>)
    (SELECT count(*) FROM (<Q>))
    EXISTS (<Q>)::INT
    (1 IN (<Q>))::INT
    (1 > ALL (<Q>) IS TRUE)::INT
    (<E> IN (SELECT 1) IS TRUE)::INT
    len(ARRAY(<Q>))
    abs(<E>)
    (<E> + 0).abs()
    coalesce(NULL, <E>)
    CASE <E> WHEN 1 THEN 1 WHEN 2 THEN 2 ELSE 0 END
    CASE WHEN true THEN <E> END
    CASE WHEN false THEN 0 ELSE <E> END
    (1 BETWEEN 0 AND <E> IS TRUE)::INT
    (1 IN (0, <E>) OR true)::INT
    [<E>][1]
    len([1, 2][1:<E>])
    {'k': <E>}.k
    struct_pack(k := <E>).k
    length(CAST(<E> AS VARCHAR) COLLATE nocase)
    year(DATE '2020-01-01' + INTERVAL (<E>) DAY) % 2`).map((form) => `least(abs(coalesce(${form}, 0)), 9)`),
};

/** They write to `mine.w`, which has one integer column `a`. */
export const statements = lines(`
  <Q>
  EXPLAIN <Q>
  INSERT INTO mine.w (a) <Q>
  INSERT INTO mine.w VALUES (1), (<E>)
  WITH c AS (<Q>) INSERT INTO mine.w FROM c
  WITH t AS (<Q>) DELETE FROM mine.w WHERE a IN (FROM t)
  UPDATE mine.w SET a = <E>
  UPDATE mine.w AS t SET (a) = (<E>)
  UPDATE mine.w SET a = 1 WHERE a = <E>
  UPDATE mine.w SET a = 1 FROM <F> WHERE w.a = 2
  DELETE FROM mine.w WHERE a = <E>
  DELETE FROM mine.w USING <F> WHERE w.a = 2
  MERGE INTO mine.w USING <T> ON false WHEN NOT MATCHED THEN INSERT
  MERGE INTO mine.w USING (<Q>) USING (a) WHEN NOT MATCHED THEN INSERT *
  MERGE INTO mine.w USING (SELECT 1 AS b) ON b = <E> WHEN MATCHED THEN DELETE
  MERGE INTO mine.w USING (SELECT 1 AS b) ON a = b WHEN MATCHED AND b = <E> THEN DELETE
  MERGE INTO mine.w USING (SELECT 1 AS b) ON a = b WHEN MATCHED THEN UPDATE SET a = <E>
  MERGE INTO mine.w USING (SELECT 1 AS b) ON a = b WHEN NOT MATCHED THEN INSERT (a) VALUES (<E>)
  MERGE INTO mine.w USING (SELECT 1 AS b) ON a = b WHEN NOT MATCHED BY SOURCE AND false THEN ERROR <E>::VARCHAR
  CREATE OR REPLACE TABLE mine.c AS <Q>
  CREATE OR REPLACE VIEW mine.v AS <Q>
  PIVOT <T> ON a
  PIVOT (<Q>) ON a
  PIVOT (SELECT 1 AS b) ON b IN (<Q>)
  WITH c AS (<Q>) FROM (PIVOT c ON a)
  SELECT mine.same(<E>)
  SELECT mine.looked_up(<E>)
  FROM mine.listed(<E>)
  CREATE OR REPLACE MACRO mine.e(p) AS p + <E>
  CREATE OR REPLACE MACRO mine.q() AS TABLE <Q>
  CREATE OR REPLACE MATERIALIZED VIEW mine.m AS <Q>
  CREATE OR REPLACE TABLE mine.l LIKE <T>
  SHOW CREATE TABLE <T>
  SHOW GRANTS ON <T>`);

/** The macros that those call. */
export const macros = lines(`
  CREATE MACRO mine.same(p) AS p
  CREATE MACRO mine.looked_up(p) AS (SELECT count(*) FROM mine.w WHERE a = p)
  CREATE MACRO mine.listed(p) AS TABLE SELECT p AS a`);

/** They set a policy on `own.w`, which has one integer column `a`, and looks for a table without a schema only beside itself. */
export const policies = lines(`
  ALTER TABLE own.w SET ROW FILTER (a = <E>)
  ALTER TABLE own.w SET ROW FILTER (a IN (<Q>))
  ALTER TABLE own.w ALTER COLUMN a SET MASK (<E>)`);

/** Each form, as a whole query. */
export const queries = [
  ...forms.Q,
  ...forms.F.map((form) => `SELECT a FROM ${form}`),
  ...forms.E.map((form) => `SELECT ${form} AS a`),
];

const shortest = { Q: "FROM <T>", F: "<T>", E: "(SELECT count(*) FROM <T>)" };

/** Fills a form in at random, `depth` times, and then by the shortest way. Only `<T>` is left. */
export function grow(form: string, depth: number, random: Random): string {
  const grown = form.replace(/<([QFE])>/, (_, kind: keyof typeof forms) => {
    // DuckDB takes no window inside another, even in a subquery.
    const fitting = forms[kind].filter((each) => !(form.includes("OVER") && each.includes("OVER")));
    return depth > 0 ? random.pick(fitting) : shortest[kind];
  });
  return grown === form ? form : grow(grown, depth - 1, random);
}
