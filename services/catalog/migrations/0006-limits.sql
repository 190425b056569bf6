-- {memoryBytes?, spillBytes?, threads?, timeSeconds?}. What is absent or 0 is left to the services' settings.
CREATE TABLE catalog.limits (limits jsonb NOT NULL);
INSERT INTO catalog.limits VALUES ('{}');
