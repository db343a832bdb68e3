-- Version 1 of what a sync server holds. docs/sync.md explains it.

CREATE TABLE looseends.version AS SELECT 1 AS number;

CREATE TABLE looseends.projects (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    last bigint NOT NULL DEFAULT 0,
    mark uuid NOT NULL DEFAULT gen_random_uuid()
);

-- One for each push. A server that was restored or replaced lacks those that clients saw last.
CREATE TABLE looseends.marks (
    mark uuid PRIMARY KEY,
    project bigint NOT NULL REFERENCES looseends.projects ON DELETE CASCADE
);

CREATE TABLE looseends.events (
    project bigint NOT NULL REFERENCES looseends.projects ON DELETE CASCADE,
    number bigint NOT NULL,
    item text COLLATE "C" NOT NULL, -- a digest, as an item's id may be any length
    id text COLLATE "C" NOT NULL,
    owner text COLLATE "C" NOT NULL, -- a role, or '' if the event is shared
    sender text COLLATE "C" NOT NULL DEFAULT session_user,
    is_tombstone boolean NOT NULL,
    body text NOT NULL,
    PRIMARY KEY (project, number),
    UNIQUE (item, project, id, owner)
);

-- To let a role in, grant it the use of the schema. It reads under this policy, and writes only by push().
GRANT SELECT ON ALL TABLES IN SCHEMA looseends TO PUBLIC;
ALTER TABLE looseends.events ENABLE ROW LEVEL SECURITY;
CREATE POLICY shared_or_own ON looseends.events FOR SELECT USING (owner IN ('', session_user::text));

-- `enable_seqscan` and `project + 0` leave the planner only the index by item. Statistics from when the project
-- was small would otherwise have it read the whole project for each event.
CREATE FUNCTION looseends.push(
    project_name text, items text[], ids text[], privates boolean[], tombstones boolean[], bodies text[]
) RETURNS integer LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
AS $$
DECLARE
    me constant text := session_user;
    its looseends.projects;
    incoming record;
    its_owner text;
    added integer := 0;
BEGIN
    -- This locks the project's row until the commit. So numbers become visible in order, and no text can slip
    -- in beside its tombstone. The whole push has arrived by now, so a slow client holds up nobody.
    INSERT INTO looseends.projects (name) VALUES (project_name)
    ON CONFLICT (name) DO UPDATE SET mark = DEFAULT RETURNING * INTO its;
    INSERT INTO looseends.marks VALUES (its.mark, its.id);

    FOR incoming IN
        SELECT * FROM unnest(items, ids, privates, tombstones, bodies) AS _ (item, id, is_private, is_tombstone, body)
    LOOP
        its_owner := CASE WHEN incoming.is_private THEN me ELSE '' END;
        IF incoming.is_tombstone THEN
            -- Its sender may have shared the item from another host, and means that too.
            PERFORM FROM looseends.events
            WHERE item = incoming.item AND project + 0 = its.id AND owner = '' AND sender = me;
            its_owner := CASE WHEN FOUND THEN '' ELSE its_owner END;
            DELETE FROM looseends.events
            WHERE item = incoming.item AND project + 0 = its.id AND NOT is_tombstone AND its_owner IN ('', owner);
        END IF;
        INSERT INTO looseends.events (project, number, item, id, owner, is_tombstone, body)
        SELECT its.id, its.last + added + 1, incoming.item, incoming.id, its_owner, incoming.is_tombstone, incoming.body
        WHERE NOT EXISTS (
            SELECT FROM looseends.events
            WHERE item = incoming.item AND project + 0 = its.id AND (
                id = incoming.id AND owner IN ('', its_owner)
                OR is_tombstone AND NOT incoming.is_tombstone AND owner IN ('', me)
            )
        );
        added := added + FOUND::integer;
    END LOOP;

    UPDATE looseends.projects SET last = last + added WHERE id = its.id;
    RETURN added;
END
$$;
