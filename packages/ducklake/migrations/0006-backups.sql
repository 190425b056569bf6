-- Their passwords would let a backup's reader into the live lake. A restored lake makes roles of its own.
COMMENT ON TABLE ledger.roles IS 'not backed up';
