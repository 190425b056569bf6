"""What the clients' scripts share: the login that they are given, and what `openShop` lets that reader see."""

import sys
from datetime import UTC, datetime
from decimal import Decimal
from urllib.parse import quote

port, user, password = sys.argv[1:]
url = f"postgresql://{quote(user)}:{password}@127.0.0.1:{port}/lake"

placed = datetime(2030, 1, 15, 12, tzinfo=UTC)
orders = [
    {"id": 1, "total": Decimal("9.50"), "placed": placed, "tags": ["a", "b c"], "card": None},
    {"id": 3, "total": Decimal("0.25"), "placed": datetime(2030, 2, 1, tzinfo=UTC), "tags": [], "card": None},
    {"id": 4, "total": Decimal("0.50"), "placed": datetime(2030, 2, 28, tzinfo=UTC), "tags": None, "card": None},
]
all_orders = "SELECT * FROM shop.orders ORDER BY id"
