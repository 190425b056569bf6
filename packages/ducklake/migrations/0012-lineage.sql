-- A commit that changes a table's lineage changes who may see what of it. So it counts as a change of shape: catalog
-- applies it before it plans again, and a plan from before it is stale.
CREATE FUNCTION ledger.count_as_reshaping() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.shape_id := NEW.snapshot_id;
  RETURN NEW;
END
$$;
CREATE TRIGGER changes_lineage BEFORE INSERT ON ledger.commits FOR EACH ROW
  WHEN (NEW.statements -> 0 -> 'derives' IS NOT NULL) EXECUTE FUNCTION ledger.count_as_reshaping();
