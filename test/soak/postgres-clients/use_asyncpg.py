"""The pool resets a connection each time that it takes it back."""

import asyncio
from decimal import Decimal

import asyncpg
from shop import all_orders, orders, placed, url


async def main():
    async with asyncpg.create_pool(url) as pool:
        assert [dict(row) for row in await pool.fetch(all_orders)] == orders
        assert await pool.fetchval("SELECT total FROM shop.orders WHERE id = $1", 3) == Decimal("0.25")
        assert await pool.fetchval("SELECT count(*) FROM shop.orders WHERE id = ANY($1)", [1, 2, 3]) == 2
        assert await pool.fetchval("SELECT tablename FROM pg_tables WHERE schemaname = $1", "shop") == "orders"

        await pool.execute("CREATE TABLE work.asyncpg (id bigint PRIMARY KEY, at timestamptz, price numeric)")
        rows = [(n, placed, Decimal("1.08765")) for n in range(4)]
        await pool.executemany("INSERT INTO work.asyncpg VALUES ($1, $2, $3)", rows[:2])
        await pool.copy_records_to_table("asyncpg", schema_name="work", records=rows[2:])
        async with pool.acquire() as connection, connection.transaction():
            cursor = connection.cursor("SELECT * FROM work.asyncpg ORDER BY id", prefetch=3)
            assert [tuple(row) async for row in cursor] == rows


asyncio.run(main())
