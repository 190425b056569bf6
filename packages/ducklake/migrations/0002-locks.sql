-- Takes the locks in the order given, and only then raises their fences, all in one round trip.
CREATE FUNCTION ledger.lock_and_fence(of_project text, objects text[], lease_ms integer) RETURNS SETOF ledger.fences
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('idle_session_timeout', lease_ms::text, false);
  -- It need not wait for the disk: a crash that loses it also ends every transaction that it fenced off.
  PERFORM set_config('synchronous_commit', 'off', true);
  PERFORM pg_advisory_lock(hashtextextended(object, 0)) FROM unnest(objects) AS object;
  RETURN QUERY INSERT INTO ledger.fences (project, object) SELECT of_project, unnest(objects)
    ON CONFLICT (project, object) DO UPDATE SET height = fences.height + 1 RETURNING *;
END
$$;

REVOKE ALL ON FUNCTION ledger.lock_and_fence FROM PUBLIC;
