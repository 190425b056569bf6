-- Each project's last check of its files.
CREATE TABLE maintenance.integrity (
  project text PRIMARY KEY,
  checked_at timestamptz NOT NULL,
  -- Why that check couldn't say. What follows is then from the last one that could.
  unknown text,
  known_at timestamptz,
  -- [{tableId, missingFiles, rowsLost, changedFiles, strangerFiles}]
  findings jsonb NOT NULL DEFAULT '[]',
  outside_commits bigint NOT NULL DEFAULT 0
);
