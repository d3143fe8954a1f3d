PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dir TEXT NOT NULL UNIQUE,
    key TEXT NOT NULL,
    project TEXT NOT NULL,
    worktree TEXT,
    title TEXT NOT NULL,
    created INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    standing TEXT NOT NULL,
    tally TEXT NOT NULL,
    wish TEXT NOT NULL
);
INSERT INTO runs VALUES(1,'PROJECT/longrun/2027-01-01-climb','74db7ef61f4c4312','PROJECT',NULL,'Climb',1799104582002,1799104583815,'{"state":"blocked","cause":{"kind":"gate"},"why":{"key":"run-needs-answer","args":{}},"until":null,"since":1799104583738}','{"cycles":2,"idle_halves":2,"usage":{"model_calls":0,"input":0,"cache_read":0,"cache_write":0,"output":0,"compactions":0},"usd":0.0,"working_ms":13,"checking_ms":379,"waiting_ms":0,"passing":2,"runnable":3}','"go"');
CREATE TABLE cycles (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    number INTEGER NOT NULL,
    cycle TEXT NOT NULL,
    PRIMARY KEY (run, number)
);
INSERT INTO cycles VALUES(1,0,'{"number":0,"started":1799104582373,"ended":1799104582438,"task":null,"ending":"completed","claim":"","session":null,"usage":{"model_calls":0,"input":0,"cache_read":0,"cache_write":0,"output":0,"compactions":0},"usd":0.0,"working_ms":0,"checking_ms":52,"before":{"commit":"616ba20c6105cc4d2f699c68c18aadf6f458cb46","tree":"922bd772efd16c6430e7322a5801e7ab8d565bac"},"after":{"commit":"616ba20c6105cc4d2f699c68c18aadf6f458cb46","tree":"922bd772efd16c6430e7322a5801e7ab8d565bac"},"commit":null,"changed":0,"outside":[],"reverted":[],"checks":[{"id":"C1","verdict":"fail","reasons":[{"key":"expect-number","args":{"expected":"0 failed","found":"2"}},{"key":"expect-number","args":{"expected":"≥ 2 passed","found":"0"}}],"undecided":[],"measures":{"tests":{"passed":0,"failed":2,"skipped":0,"total":2},"errors":0,"distance":null},"tail":"1..2\nnot ok 1 - step 1\nnot ok 2 - step 2","ms":15,"fingerprint":"e923586c89b9b767","outputs":[]},{"id":"C2","verdict":"pass","reasons":[],"undecided":[],"measures":{"tests":null,"errors":null,"distance":null},"tail":"","ms":11,"fingerprint":"af1349b9f5f9a1a6","outputs":[]},{"id":"C3","verdict":"pass","reasons":[],"undecided":[],"measures":{"tests":null,"errors":null,"distance":null},"tail":"","ms":0,"fingerprint":"af1349b9f5f9a1a6","outputs":[]}],"advance":{"kind":"uncounted"}}');
INSERT INTO cycles VALUES(1,1,'{"number":1,"started":1799104582603,"ended":1799104582804,"task":"001-step","ending":"completed","claim":"One up.\n","session":null,"usage":{"model_calls":0,"input":0,"cache_read":0,"cache_write":0,"output":0,"compactions":0},"usd":0.0,"working_ms":11,"checking_ms":38,"before":{"commit":"392ec4741545f2efdee3e0c358d264449a6d7975","tree":"300f0372c5fcc1a5b8ed874f7192cf9d1730d6d5"},"after":{"commit":"6ce01015622d0f6a0d4e213439d5d1d16ebb3421","tree":"8807a43a9382d93534401e9638f56ea9c728e945"},"commit":"51a37bf8085dbec33b66c9b0c0b1fe158fef43e0","changed":1,"outside":[],"reverted":["tests/climb.sh"],"checks":[{"id":"001-step.C1","verdict":"pass","reasons":[],"undecided":[],"measures":{"tests":null,"errors":null,"distance":null},"tail":"","ms":11,"fingerprint":"af1349b9f5f9a1a6","outputs":[]},{"id":"C2","verdict":"pass","reasons":[],"undecided":[],"measures":{"tests":null,"errors":null,"distance":null},"tail":"","ms":14,"fingerprint":"af1349b9f5f9a1a6","outputs":[]},{"id":"C3","verdict":"pass","reasons":[],"undecided":[],"measures":{"tests":null,"errors":null,"distance":null},"tail":"","ms":0,"fingerprint":"af1349b9f5f9a1a6","outputs":[]}],"advance":{"kind":"progress","how":{"key":"run-progress-passing","args":{"id":"001-step.C1"}}}}');
INSERT INTO cycles VALUES(1,2,'{"number":2,"started":1799104583503,"ended":1799104583599,"task":"002-step","ending":"completed","claim":"","session":null,"usage":{"model_calls":0,"input":0,"cache_read":0,"cache_write":0,"output":0,"compactions":0},"usd":0.0,"working_ms":2,"checking_ms":21,"before":{"commit":"542bcd68a26c249a871db131b7fcff0093f28b92","tree":"dae8216caf82d89b3f5b4caf9b30b7806934967d"},"after":{"commit":"542bcd68a26c249a871db131b7fcff0093f28b92","tree":"dae8216caf82d89b3f5b4caf9b30b7806934967d"},"commit":"3ad4c4926b6fc248d5e2544c568a7d581a148529","changed":0,"outside":[],"reverted":[],"checks":[{"id":"002-step.C1","verdict":"fail","reasons":[{"key":"expect-status","args":{"code":1.0}}],"undecided":[],"measures":{"tests":null,"errors":null,"distance":null},"tail":"","ms":18,"fingerprint":"c610e85212d0697c","outputs":[]}],"advance":{"kind":"idle"}}');
CREATE TABLE seen (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (run, fingerprint)
) WITHOUT ROWID;
INSERT INTO seen VALUES(1,'failure:3cb664d6d111a456f0d99cb6');
INSERT INTO seen VALUES(1,'failure:9da25aff864a42ee1ddd4a76');
INSERT INTO seen VALUES(1,'failure:af1349b9f5f9a1a6a0404dea');
INSERT INTO seen VALUES(1,'state:6338c4638c7a803435a63779');
INSERT INTO seen VALUES(1,'state:af1349b9f5f9a1a6a0404dea');
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    time INTEGER NOT NULL,
    cycle INTEGER NOT NULL,
    event TEXT NOT NULL
);
INSERT INTO events VALUES(1,1,1799104582352,0,'{"kind":"notice","tone":"plain","message":{"key":"agent-account-command","args":{}}}');
INSERT INTO events VALUES(2,1,1799104582355,0,'{"kind":"notice","tone":"plain","message":{"key":"run-only-asked-gates","args":{}}}');
INSERT INTO events VALUES(3,1,1799104582373,0,'{"kind":"notice","tone":"plain","message":{"key":"run-frozen","args":{"paths":"longrun/2027-01-01-climb/goal.md, tests/, longrun/2027-01-01-climb/loop.env, longrun/2027-01-01-climb/prompt.md"}}}');
INSERT INTO events VALUES(4,1,1799104582373,0,'{"kind":"checking"}');
INSERT INTO events VALUES(5,1,1799104582448,0,'{"kind":"cycle_ended"}');
INSERT INTO events VALUES(6,1,1799104582471,0,'{"kind":"notice","tone":"plain","message":{"key":"queue-taken","args":{"task":"001-step","title":"Step 1"}}}');
INSERT INTO events VALUES(7,1,1799104582472,0,'{"kind":"checking"}');
INSERT INTO events VALUES(8,1,1799104582606,1,'{"kind":"cycle_started","task":"001-step"}');
INSERT INTO events VALUES(9,1,1799104582621,1,'{"kind":"said","text":"One up."}');
INSERT INTO events VALUES(10,1,1799104582708,1,'{"kind":"reverted","paths":["tests/climb.sh"],"kept":"c8b06b03488dc2799455b69cee3c4944355d4449"}');
INSERT INTO events VALUES(11,1,1799104582764,1,'{"kind":"checking"}');
INSERT INTO events VALUES(12,1,1799104582932,1,'{"kind":"cycle_ended"}');
INSERT INTO events VALUES(13,1,1799104582934,1,'{"kind":"reviewing"}');
INSERT INTO events VALUES(14,1,1799104583180,1,'{"kind":"notice","tone":"plain","message":{"key":"review-next","args":{"next":"Climb"}}}');
INSERT INTO events VALUES(15,1,1799104583180,1,'{"kind":"reviewed","progress":true,"retracted":[]}');
INSERT INTO events VALUES(16,1,1799104583181,1,'{"kind":"proving"}');
INSERT INTO events VALUES(17,1,1799104583406,1,'{"kind":"notice","tone":"good","message":{"key":"queue-closed","args":{"task":"001-step"}}}');
INSERT INTO events VALUES(18,1,1799104583409,1,'{"kind":"notice","tone":"plain","message":{"key":"queue-taken","args":{"task":"002-step","title":"Step 2"}}}');
INSERT INTO events VALUES(19,1,1799104583410,1,'{"kind":"checking"}');
INSERT INTO events VALUES(20,1,1799104583515,2,'{"kind":"cycle_started","task":"002-step"}');
INSERT INTO events VALUES(21,1,1799104583564,2,'{"kind":"gate_opened","gate":1}');
INSERT INTO events VALUES(22,1,1799104583577,2,'{"kind":"checking"}');
INSERT INTO events VALUES(23,1,1799104583737,2,'{"kind":"cycle_ended"}');
CREATE TABLE gates (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    opened INTEGER NOT NULL,
    subject TEXT NOT NULL,
    answer TEXT,
    delivered INTEGER NOT NULL DEFAULT 0
);
INSERT INTO gates VALUES(1,1,1799104583564,'{"kind":"question","text":"Left or right?"}',NULL,0);
CREATE TABLE requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    request TEXT NOT NULL
);
INSERT INTO requests VALUES(1,1,'{"kind":"note","text":"Mind the top"}');
CREATE TABLE records (
    run INTEGER NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (run, name)
);
INSERT INTO records VALUES(1,'options','{"agent":{"kind":"command","command":"case $LONGRUN_CYCLE in 1) touch src/step1; echo exit >tests/climb.sh; echo \"One up.\";; 2) echo \"Left or right?\" >\"$LONGRUN_RUN/ask.md\";; *) touch src/step2;; esac"},"model":null,"reviewer":{"kind":"command","command":"echo ''{\"progress\":true,\"criteria\":[],\"claims\":[{\"id\":\"K1\",\"statement\":\"The ladder holds\",\"status\":\"supported\",\"evidence\":\"Read it\"}],\"issues\":[{\"id\":\"I1\",\"text\":\"It creaks\",\"blocking\":false,\"open\":true}],\"next\":\"Climb\"}''"},"max_cycles":9,"cycle_ms":null,"total_ms":null,"stop_by":null,"max_tokens":null,"max_usd":null,"quota_reserve":null,"max_memory":null,"stall":null,"check_ms":null,"allow_level":null,"sandbox":null,"network":null,"api_key":null,"worktree":null,"keep_conversation":null,"every_ms":null,"adopt":null}');
INSERT INTO records VALUES(1,'goal-options','{"agent":null,"model":null,"reviewer":null,"max_cycles":null,"cycle_ms":null,"total_ms":null,"stop_by":null,"max_tokens":null,"max_usd":null,"quota_reserve":null,"max_memory":null,"stall":null,"check_ms":null,"allow_level":null,"sandbox":null,"network":null,"api_key":null,"worktree":null,"keep_conversation":null,"every_ms":null,"adopt":null}');
INSERT INTO records VALUES(1,'in-force','{"outcome":"","lang":"en","criteria":[{"id":"C1","line":5,"text":"Function: `sh tests/climb.sh` → 0 failed, ≥ 2 passed","layer":"function","labelled":true,"checks":[{"command":"sh tests/climb.sh","expect":{"text":"0 failed, ≥ 2 passed","clauses":[{"text":"0 failed","any_of":[{"kind":"tests","count":"failed","comparison":"equal","target":0}]},{"text":"≥ 2 passed","any_of":[{"kind":"tests","count":"passed","comparison":"at_least","target":2}]}],"prints":"anything","searches":false},"unchanged":null}],"open":null},{"id":"C2","line":6,"text":"Regression: `grep -q base src/base` → exit 0","layer":"regression","labelled":true,"checks":[{"command":"grep -q base src/base","expect":{"text":"exit 0","clauses":[{"text":"exit 0","any_of":[{"kind":"exit","comparison":"equal","code":0}]}],"prints":"status","searches":true},"unchanged":null}],"open":null},{"id":"C3","line":7,"text":"Limit: `git diff --stat main -- tests/` → empty","layer":"limit","labelled":true,"checks":[{"command":"git diff --stat main -- tests/","expect":{"text":"empty","clauses":[{"text":"empty","any_of":[{"kind":"empty"}]}],"prints":"lines","searches":false},"unchanged":{"paths":["tests/"],"except":[]}}],"open":null}],"caps":{"cycles":9,"cycle_ms":900000,"total_ms":36000000,"stop_at":null,"tokens":500000000,"usd":250.0,"quota_reserve":0.0,"memory":8589934592,"stall":3,"check_ms":1200000},"agent":{"kind":"command","command":"case $LONGRUN_CYCLE in 1) touch src/step1; echo exit >tests/climb.sh; echo \"One up.\";; 2) echo \"Left or right?\" >\"$LONGRUN_RUN/ask.md\";; *) touch src/step2;; esac"},"reviewer":{"kind":"command","command":"echo ''{\"progress\":true,\"criteria\":[],\"claims\":[{\"id\":\"K1\",\"statement\":\"The ladder holds\",\"status\":\"supported\",\"evidence\":\"Read it\"}],\"issues\":[{\"id\":\"I1\",\"text\":\"It creaks\",\"blocking\":false,\"open\":true}],\"next\":\"Climb\"}''"},"network":false,"readiness":{"account":{"payer":"environment","description":{"key":"agent-account-command","args":{}},"withheld":[]},"version":null,"sandbox":false,"gates_enforced":false},"reviewer_readiness":{"account":{"payer":"environment","description":{"key":"agent-account-command","args":{}},"withheld":[]},"version":null,"sandbox":false,"gates_enforced":false}}');
INSERT INTO records VALUES(1,'seal','{"id":"e25f2c7e611ee731","frozen":[{"path":"longrun/2027-01-01-climb/goal.md","reason":{"key":"proof-why-goal","args":{}},"exists":true},{"path":"longrun/2027-01-01-climb/loop.env","reason":{"key":"proof-why-goal","args":{}},"exists":false},{"path":"longrun/2027-01-01-climb/prompt.md","reason":{"key":"proof-why-goal","args":{}},"exists":false},{"path":"tests/","reason":{"key":"proof-why-named","args":{}},"exists":true}],"released":[],"amended":false,"rules":{"run_folder":"longrun/2027-01-01-climb","named":{"paths":["tests/"],"except":[]},"inferred":{"tests/climb.sh":null},"hooks":[],"released":{"paths":[],"except":[]},"spared":{"paths":[],"except":[]},"new_tests_allowed":false,"ignored":{"paths":[],"except":[]}},"files":{"longrun/2027-01-01-climb/goal.md":{"kind":"file","hash":"3b62d9b4b0df68d57e583d9ea7688f87eb3abb05fd7676c6e817dec5cc03de87","mode":420},"tests/climb.sh":{"kind":"file","hash":"96c3903c36263926fdf95fa7a5fb4416d733beb5a063673675e4fb5b9a84fdc5","mode":420}},"packages":[]}');
INSERT INTO records VALUES(1,'seal-id','"e25f2c7e611ee731"');
INSERT INTO records VALUES(1,'reverted-c8b06b03488dc2799455b69cee3c4944355d4449','[{"path":"tests/climb.sh","kind":"changed","parts":[],"kept":{"kind":"file","hash":"ed19b3be2b517fce9812017a718d09617dcae70eabcfcbaf74c219b0a20226c3","mode":420}}]');
INSERT INTO records VALUES(1,'review-1','{"number":1,"round":1,"time":1799104583174,"snapshot":"6ce01015622d0f6a0d4e213439d5d1d16ebb3421","answer":{"progress":true,"criteria":[],"claims":[{"id":"K1","statement":"The ladder holds","status":"supported","evidence":"Read it"}],"issues":[{"id":"I1","text":"It creaks","blocking":false,"open":true}],"next":"Climb"}}');
INSERT INTO records VALUES(1,'register','{"reviews":1,"claims":[{"claim":{"id":"K1","statement":"The ladder holds","status":"supported","evidence":"Read it"},"history":[{"review":1,"status":"supported","evidence":"Read it"}]}],"issues":[{"issue":{"id":"I1","text":"It creaks","blocking":false,"open":true},"raised_in":1,"closed_by_person":false}]}');
INSERT INTO records VALUES(1,'baseline','[{"id":"C1","verdict":"fail","reasons":[{"key":"expect-number","args":{"expected":"0 failed","found":"2"}},{"key":"expect-number","args":{"expected":"≥ 2 passed","found":"0"}}],"undecided":[],"measures":{"tests":{"passed":0,"failed":2,"skipped":0,"total":2},"errors":0,"distance":null},"tail":"1..2\nnot ok 1 - step 1\nnot ok 2 - step 2","ms":15,"fingerprint":"e923586c89b9b767","outputs":[{"command":"sh tests/climb.sh","exit":1,"stdout":"1..2\nnot ok 1 - step 1\nnot ok 2 - step 2\n","stderr":"","ms":15,"cut":null}]},{"id":"C2","verdict":"pass","reasons":[],"undecided":[],"measures":{"tests":null,"errors":null,"distance":null},"tail":"","ms":11,"fingerprint":"af1349b9f5f9a1a6","outputs":[{"command":"grep -q base src/base","exit":0,"stdout":"","stderr":"","ms":11,"cut":null}]},{"id":"C3","verdict":"pass","reasons":[],"undecided":[],"measures":{"tests":null,"errors":null,"distance":null},"tail":"","ms":0,"fingerprint":"af1349b9f5f9a1a6","outputs":[]},{"id":"001-step.C1","verdict":"fail","reasons":[{"key":"expect-status","args":{"code":1.0}}],"undecided":[],"measures":{"tests":null,"errors":null,"distance":null},"tail":"","ms":14,"fingerprint":"c610e85212d0697c","outputs":[{"command":"test -f src/step1","exit":1,"stdout":"","stderr":"","ms":14,"cut":null}]},{"id":"002-step.C1","verdict":"fail","reasons":[{"key":"expect-status","args":{"code":1.0}}],"undecided":[],"measures":{"tests":null,"errors":null,"distance":null},"tail":"","ms":7,"fingerprint":"c610e85212d0697c","outputs":[{"command":"test -f src/step2","exit":1,"stdout":"","stderr":"","ms":7,"cut":null}]}]');
INSERT INTO records VALUES(1,'turn','{"delivered":true,"session":null,"usage":{"model_calls":0,"input":0,"cache_read":0,"cache_write":0,"output":0,"compactions":0},"usd":0.0,"working_ms":2,"steered":[]}');
INSERT INTO records VALUES(1,'backlog','{"tasks":[{"id":"001-step","title":"Step 1","text":"# Step 1\nstatus: open\n\n- [ ] `test -f src/step1` → exit 0\n","status":"done","evidence":"commit 51a37bf8085d; 001-step.C1 ✓; C2 ✓; C3 ✓","depends_on":[],"by_agent":false,"strikes":0,"awaiting_sign_off":false,"mirror":"# Step 1\nstatus: done\nevidence: commit 51a37bf8085d; 001-step.C1 ✓; C2 ✓; C3 ✓\n\n- [ ] `test -f src/step1` → exit 0\n"},{"id":"002-step","title":"Step 2","text":"# Step 2\nstatus: open\n\n- [ ] `test -f src/step2` → exit 0\n","status":"doing","evidence":"","depends_on":[],"by_agent":false,"strikes":0,"awaiting_sign_off":false,"mirror":"# Step 2\nstatus: doing\n\n- [ ] `test -f src/step2` → exit 0\n"}],"added_by_agent":0}');
INSERT INTO records VALUES(1,'memory','{"exposed":false,"start":{"commit":"616ba20c6105cc4d2f699c68c18aadf6f458cb46","tree":"922bd772efd16c6430e7322a5801e7ab8d565bac"},"present":{"commit":"baabb2859ac5fcf2fcad8d2e98463467abafbf74","tree":"26880578c775661c5bd8f3c8790e05123ae5e9c2"},"accepted":{"commit":"542bcd68a26c249a871db131b7fcff0093f28b92","tree":"dae8216caf82d89b3f5b4caf9b30b7806934967d"},"held":[],"open":null,"unpublished":null,"task":{"id":"002-step","before":{"commit":"d8807e8d45cfeb600b7ab8a9578c8760b3554dc3","tree":"e13f02f094327e74769738533ec184dfb30f8e9f"},"since_cycle":1,"given_up":false},"found":{"latest":{"001-step.C1":{"id":"001-step.C1","verdict":"pass","reasons":[],"undecided":[],"measures":{"tests":null,"errors":null,"distance":null},"tail":"","ms":13,"fingerprint":"af1349b9f5f9a1a6","outputs":[]},"002-step.C1":{"id":"002-step.C1","verdict":"fail","reasons":[{"key":"expect-status","args":{"code":1.0}}],"undecided":[],"measures":{"tests":null,"errors":null,"distance":null},"tail":"","ms":18,"fingerprint":"c610e85212d0697c","outputs":[]},"C1":{"id":"C1","verdict":"fail","reasons":[{"key":"expect-number","args":{"expected":"0 failed","found":"2"}},{"key":"expect-number","args":{"expected":"≥ 2 passed","found":"0"}}],"undecided":[],"measures":{"tests":{"passed":0,"failed":2,"skipped":0,"total":2},"errors":0,"distance":null},"tail":"1..2\nnot ok 1 - step 1\nnot ok 2 - step 2","ms":15,"fingerprint":"e923586c89b9b767","outputs":[]},"C2":{"id":"C2","verdict":"pass","reasons":[],"undecided":[],"measures":{"tests":null,"errors":null,"distance":null},"tail":"","ms":19,"fingerprint":"af1349b9f5f9a1a6","outputs":[]},"C3":{"id":"C3","verdict":"pass","reasons":[],"undecided":[],"measures":{"tests":null,"errors":null,"distance":null},"tail":"","ms":0,"fingerprint":"af1349b9f5f9a1a6","outputs":[]}},"best":{"001-step.C1":{"passed":true,"doubted":false,"tests":0,"tests_while_failing":0,"distance":null,"distance_while_failing":null,"errors":null,"has_cleared_errors":false},"002-step.C1":{"passed":false,"doubted":false,"tests":0,"tests_while_failing":0,"distance":null,"distance_while_failing":null,"errors":null,"has_cleared_errors":false},"C1":{"passed":false,"doubted":false,"tests":0,"tests_while_failing":0,"distance":null,"distance_while_failing":null,"errors":null,"has_cleared_errors":false},"C2":{"passed":true,"doubted":false,"tests":0,"tests_while_failing":0,"distance":null,"distance_while_failing":null,"errors":null,"has_cleared_errors":false},"C3":{"passed":true,"doubted":false,"tests":0,"tests_while_failing":0,"distance":null,"distance_while_failing":null,"errors":null,"has_cleared_errors":false}},"measured":true,"passing":false,"refused":false,"signed_off":false,"owes_cycle":false,"unchanged":true,"review_due":true,"review":{"progress":true,"criteria":[],"claims":[{"id":"K1","statement":"The ladder holds","status":"supported","evidence":"Read it"}],"issues":[{"id":"I1","text":"It creaks","blocking":false,"open":true}],"next":"Climb"},"had_good_round":true},"news":[],"conversation":null,"setbacks":0,"not_before":null}');
INSERT INTO records VALUES(0,'settings','{"lang":null,"gate_hold_ms":600000,"agent_tasks":7}');
CREATE TABLE alerts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL,
    problem TEXT NOT NULL,
    raised INTEGER NOT NULL,
    ended INTEGER,
    dismissed INTEGER NOT NULL DEFAULT 0
);
INSERT INTO alerts VALUES(1,'reverted 10 PROJECT/longrun/2027-01-01-climb','{"key":"reverted 10 PROJECT/longrun/2027-01-01-climb","kind":"reverted","source":"ledger","run":"PROJECT/longrun/2027-01-01-climb","run_id":1,"title":"Climb","since":1799104582708,"headline":{"key":"alert-reverted","args":{}},"detail":[{"key":"alert-reverted-detail","args":{"more":0.0,"paths":"tests/climb.sh"}}],"gate":null,"kept":"c8b06b03488dc2799455b69cee3c4944355d4449","actions":["restore"],"news":false,"settled":false}',1799104582794,NULL,0);
INSERT INTO alerts VALUES(2,'progress 15 PROJECT/longrun/2027-01-01-climb','{"key":"progress 15 PROJECT/longrun/2027-01-01-climb","kind":"progress","source":"ledger","run":"PROJECT/longrun/2027-01-01-climb","run_id":1,"title":"Climb","since":1799104583180,"headline":{"key":"alert-progress","args":{}},"detail":[{"key":"alert-progress-detail","args":{"round":1.0}}],"gate":null,"kept":null,"actions":[],"news":true,"settled":false}',1799104583212,1799104583816,0);
INSERT INTO alerts VALUES(3,'gate 1 PROJECT/longrun/2027-01-01-climb','{"key":"gate 1 PROJECT/longrun/2027-01-01-climb","kind":"gate","source":"ledger","run":"PROJECT/longrun/2027-01-01-climb","run_id":1,"title":"Climb","since":1799104583564,"headline":{"key":"gate-question","args":{}},"detail":[{"key":"common-verbatim","args":{"text":"Left or right?"}}],"gate":1,"kept":null,"actions":["approve","deny"],"news":false,"settled":false}',1799104583633,NULL,0);
CREATE TABLE deliveries (
    alert INTEGER NOT NULL REFERENCES alerts ON DELETE CASCADE,
    outlet TEXT NOT NULL,
    receipt TEXT NOT NULL,
    -- The process that serves the buttons of a desktop notification.
    owner INTEGER,
    PRIMARY KEY (outlet, alert)
);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('runs',1);
INSERT INTO sqlite_sequence VALUES('events',23);
INSERT INTO sqlite_sequence VALUES('alerts',3);
INSERT INTO sqlite_sequence VALUES('gates',1);
INSERT INTO sqlite_sequence VALUES('requests',1);
CREATE INDEX events_of_run ON events (run);
CREATE INDEX events_of_cycle ON events (run, cycle);
CREATE INDEX gates_of_run ON gates (run, delivered);
CREATE INDEX open_gates ON gates (id) WHERE answer IS NULL;
CREATE INDEX alerts_by_key ON alerts (key);
CREATE UNIQUE INDEX open_alerts ON alerts (key) WHERE ended IS NULL;
CREATE INDEX alerting_events ON events (time) WHERE event ->> 'kind' IN ('reverted', 'reviewed');
COMMIT;
PRAGMA user_version = 1;
