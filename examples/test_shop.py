"""Runs the commands in shop/README.md, on a copy of that folder."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from dev_lake import CLI, Lake


def test_the_shop_runs_as_its_readme_says(lake: Lake, tmp_path: Path) -> None:
    ignored = shutil.ignore_patterns(".venv", "target", "logs")
    folder = shutil.copytree(Path(__file__).parent / "shop", tmp_path / "shop", ignore=ignored)
    blocks = re.findall(r"```\w+\n(.*?)```", (folder / "README.md").read_text(), re.DOTALL)
    _set_up, build, govern, read, shown = blocks
    variables = {
        **{name: value for name, value in os.environ.items() if not name.startswith("PG")},
        "PATH": f"{CLI.parent}:{os.environ['PATH']}",
        "LAKEHOUSE_URL": lake.url,
        "LAKEHOUSE_TOKEN": lake.admin_token,
        "PGHOST": "127.0.0.1",
        "PGPORT": str(lake.port + 2),
        "DLT_DATA_DIR": str(tmp_path / "dlt"),
    }

    def run(commands: str) -> list[str]:
        done = subprocess.run(["sh", "-ec", commands], cwd=folder, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return [line.rstrip() for line in done.stdout.rstrip().splitlines()]

    run(build + govern)
    assert run(read) == shown.splitlines()

    orders = folder / "orders.jsonl"
    versions = orders.read_text().splitlines()
    paid_after_all = {**json.loads(versions[-1]), "status": "paid", "updated_at": "2030-01-03T08:00:00Z"}
    orders.write_text("\n".join([*versions, json.dumps(paid_after_all)]))
    run(build.splitlines()[-1])
    assert run(read) == shown.replace("1 |    8.25", "2 |   72.25").splitlines()
    owner = lake.client(project="shop")
    assert owner.execute("SELECT count(*)::INT FROM raw.shop__orders").rows == [[len(versions) + 1]]
    assert owner.execute("SELECT DISTINCT region FROM marts.revenue ORDER BY 1").rows == [["north"], ["south"]]

    # The filter and the mask are set on what the marts were built from, and after they were built.
    govern_sources = """
        lakehouse user create cy@example.com
        lakehouse --project shop policy delete marts.revenue --yes
        lakehouse --project shop tag-policy set pii --mask "left(@value, 1)"
        lakehouse --project shop tag set marts.managers.manager pii
        lakehouse --project shop policy set raw.shop__orders --filter "region = 'north'"
        for schema in staging marts; do lakehouse --project shop grant read $schema cy@example.com; done
        lakehouse token create cy@example.com
    """
    analyst = lake.client(run(govern_sources)[-1], "shop")
    assert analyst.execute("SELECT DISTINCT region FROM staging.stg_shop__orders").rows == [["north"]]
    revenue = analyst.execute("SELECT region, manager, revenue FROM marts.revenue ORDER BY order_date")
    assert revenue.rows == [["north", "a", "55.40"], ["north", "a", "72.25"]]
