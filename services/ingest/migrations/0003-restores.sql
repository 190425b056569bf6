-- A restored file has a new time. The sensor would take it for a new drop, and load a retracted one again.
CREATE FUNCTION ingest.after_restore_times() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  UPDATE ingest.loads SET modified_ms = restored.modified_ms FROM restored_objects restored
  WHERE (restored.project, restored.key, restored.former_ms) = (loads.project, loads.key, loads.modified_ms);
END
$$;
