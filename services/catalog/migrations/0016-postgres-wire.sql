ALTER TABLE catalog.principals ADD writes_in_transactions boolean NOT NULL DEFAULT false;
