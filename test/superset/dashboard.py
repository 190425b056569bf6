"""Does in Superset what an analyst would, through its own API, and prints what it showed as JSON."""

import json
import sys

from flask_migrate import upgrade
from superset.app import create_app
from superset.extensions import security_manager

app = create_app()
with app.app_context():
    upgrade()
    app.appbuilder.add_permissions(update_perms=True)
    security_manager.sync_role_definitions()
    security_manager.add_user("ana", "A", "N", "ana@example.com", security_manager.find_role("Admin"), "secret")

client = app.test_client()
headers = {}


def call(path, body=None):
    answer = client.open(f"/api/v1/{path}", method="POST" if body else "GET", json=body, headers=headers)
    assert answer.status_code < 300, f"{path}: {answer.text}"
    return answer.json


login = call("security/login", {"username": "ana", "password": "secret", "provider": "db"})
headers["Authorization"] = f"Bearer {login['access_token']}"

database = call("database/", {"database_name": "lake", "sqlalchemy_uri": sys.argv[1]})["id"]
dataset = call("dataset/", {"database": database, "schema": "shop", "table_name": "orders"})["id"]
month = {"columnType": "BASE_AXIS", "expressionType": "SQL", "sqlExpression": "placed", "label": "month"}
total = {"expressionType": "SIMPLE", "aggregate": "SUM", "column": {"column_name": "total"}, "label": "total"}
query = {"columns": [{**month, "timeGrain": "P1M"}], "metrics": [total, "count"], "orderby": [[total, False]]}
chart = call("chart/data", {"datasource": {"id": dataset, "type": "table"}, "queries": [query]})
typed = call("sqllab/execute/", {"database_id": database, "schema": "shop", "sql": "SELECT id, card FROM orders"})

shown = {
    "schemas": call(f"database/{database}/schemas/")["result"],
    "tables": call(f"database/{database}/tables/?q=(schema_name:shop)")["result"],
    "columns": call(f"database/{database}/table_metadata/?schema=shop&name=orders")["columns"],
    "chart": chart["result"][0]["data"],
    "typed": typed["data"],
}
print(json.dumps(shown))
