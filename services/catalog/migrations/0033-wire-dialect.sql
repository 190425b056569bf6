ALTER TABLE catalog.principals ADD wire_dialect text NOT NULL DEFAULT 'postgres';
