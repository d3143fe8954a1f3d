-- Values of format 1 that `stored-1` lacks, because only a real agent, a desktop or a crash produces them.
-- They are written by hand from the first release's types, and applied on top of that ledger.

UPDATE runs SET wish = '"pause"', standing = json_set(standing, '$.cause', json('{"kind":"cadence"}'), '$.until', 99)
WHERE id = 3;
UPDATE runs SET wish = '"stop"', standing = json_set(standing, '$.cause', json('{"kind":"trouble"}')) WHERE id = 4;

INSERT INTO events (run, time, cycle, event) VALUES (7, 1, 2, '{"kind":"ran","command":"ls"}');

UPDATE alerts SET problem = json_set(problem, '$.source', 'folder') WHERE id = 2;
INSERT INTO deliveries VALUES (3, 'desktop', 'message-7', 4242);

UPDATE records SET value = json_set(value,
    '$.open.ending', json('["out_of_time","Nearly there"]'),
    '$.open.told', 2,
    '$.open.doubted', json('true'),
    '$.open.reverted', json('[{"path":"tests/climb.sh","kind":"changed","parts":[],"kept":null}]'),
    '$.unpublished', json('{"number":1,"paths":["src/step1"]}'),
    '$.conversation', json('["session-1",{"reached":"note","compactions":1,"calls":[18446744073709551615]}]'),
    '$.found.best.C1.errors', 12,
    '$.found.best.C1.distance', 0.5,
    '$.setbacks', 3,
    '$.not_before', 77)
WHERE run = 7 AND name = 'memory';

UPDATE records SET value = json_set(value, '$.session', 'session-1', '$.steered', json('["Hurry"]'))
WHERE run = 7 AND name = 'turn';

UPDATE records SET value = json_set(value,
    '$.rules.spared.paths', json('["tests/new.sh"]'),
    '$.packages', json('[{"home":"node_modules/jest","witness":"node_modules/jest/package.json","version":"29","files":{}}]'))
WHERE run = 7 AND name = 'seal';

UPDATE records SET value = json_set(value,
    '$.agent', json('{"kind":"claude"}'),
    '$.readiness.account.withheld', json('["ANTHROPIC_API_KEY"]'))
WHERE run = 7 AND name = 'in-force';

UPDATE records SET value = json_set(value, '$.adopt', json('{"agent":{"kind":"codex"},"session":"session-0"}'))
WHERE run = 7 AND name = 'options';

UPDATE records SET value = json_set(value,
    '$.outside', json('["notes.txt"]'),
    '$.proof.in_place', json('{"key":"in-place-reason","args":{}}'),
    '$.proof.carried', json('[".env"]'),
    '$.proof.built_with', 'make')
WHERE name = 'receipt';

UPDATE records SET value = json_set(value, '$.leftover_branch', 'leftovers', '$.leftover_folder', '/leftovers')
WHERE name = 'worktree';
UPDATE records SET value = json_set(value, '$.network', json('{"key":"network-reason","args":{}}')) WHERE name = 'rehearsed';
UPDATE records SET value = json_set(value, '$.lang', 'pt') WHERE name = 'settings';
UPDATE records SET value = json_set(value, '$.command.failure', json('{"key":"channel-error","args":{}}'))
WHERE name = 'watch.channels';
