-- {expression, timeZone}. It counts only while `refresh` is 'cron'.
ALTER TABLE catalog.materialized_views ADD cron jsonb,
  DROP CONSTRAINT materialized_views_refresh_check,
  ADD CHECK (refresh IN ('manual', 'hourly', 'daily', 'weekly', 'on_change', 'cron'));
