BEGIN TRANSACTION;
CREATE TABLE `account` (
          `id` text PRIMARY KEY,
          `email` text NOT NULL,
          `url` text NOT NULL,
          `access_token` text NOT NULL,
          `refresh_token` text NOT NULL,
          `token_expiry` integer,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL
        );
CREATE TABLE `account_state` (
          `id` integer PRIMARY KEY,
          `active_account_id` text,
          `active_org_id` text,
          CONSTRAINT `fk_account_state_active_account_id_account_id_fk` FOREIGN KEY (`active_account_id`) REFERENCES `account`(`id`) ON DELETE SET NULL
        );
CREATE TABLE `control_account` (
          `email` text NOT NULL,
          `url` text NOT NULL,
          `access_token` text NOT NULL,
          `refresh_token` text NOT NULL,
          `token_expiry` integer,
          `active` integer NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          CONSTRAINT `control_account_pk` PRIMARY KEY(`email`, `url`)
        );
CREATE TABLE `credential` (
          `id` text PRIMARY KEY,
          `integration_id` text,
          `label` text NOT NULL,
          `value` text NOT NULL,
          `connector_id` text,
          `method_id` text,
          `active` integer,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL
        );
CREATE TABLE `data_migration` (
          `name` text PRIMARY KEY,
          `time_completed` integer NOT NULL
        );
CREATE TABLE `event` (
          `id` text PRIMARY KEY,
          `aggregate_id` text NOT NULL,
          `seq` integer NOT NULL,
          `type` text NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_event_aggregate_id_event_sequence_aggregate_id_fk` FOREIGN KEY (`aggregate_id`) REFERENCES `event_sequence`(`aggregate_id`) ON DELETE CASCADE
        );
INSERT INTO "event" VALUES('evt_2f3fbd8b30011GWOO7JVX8JoCk','ses_d0c04274fffePGhCSKSHz0DhWn',0,'session.created.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"ses_d0c04274fffePGhCSKSHz0DhWn","slug":"glowing-planet","projectID":"8298997d6cb489d61787d79b2cea7c33f89b1331","directory":"/home/dev/project","path":"","cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"title":"New session - 2027-01-08T06:28:18.225Z","agent":"build","model":{"id":"model","providerID":"scripted"},"version":"1.19.6","time":{"created":1779389698225,"updated":1779389698225}}}');
INSERT INTO "event" VALUES('evt_2f3fbe361001jxhe1EvtqnPM9r','ses_d0c04274fffePGhCSKSHz0DhWn',1,'message.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"msg_2f3fbe258001stuNk3kMm2IqAo","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","role":"user","time":{"created":1779389700696},"agent":"build","model":{"providerID":"scripted","modelID":"model"}}}');
INSERT INTO "event" VALUES('evt_2f3fbe45e001N1dBsXT8qGZzSy','ses_d0c04274fffePGhCSKSHz0DhWn',2,'message.part.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","part":{"id":"prt_2f3fbe2b7001dFYNffZ8LuXpMG","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","messageID":"msg_2f3fbe258001stuNk3kMm2IqAo","type":"text","text":"Fix the importer for quetzal rows"},"time":1779389701213}');
INSERT INTO "event" VALUES('evt_2f3fbe536001rmtG73a74SZFQf','ses_d0c04274fffePGhCSKSHz0DhWn',3,'session.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"ses_d0c04274fffePGhCSKSHz0DhWn","slug":"glowing-planet","projectID":"8298997d6cb489d61787d79b2cea7c33f89b1331","directory":"/home/dev/project","path":"","cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"title":"New session - 2027-01-08T06:28:18.225Z","agent":"build","model":{"id":"model","providerID":"scripted"},"version":"1.19.6","time":{"created":1779389698225,"updated":1779389701429}}}');
INSERT INTO "event" VALUES('evt_2f3fbe95b001LUF2bYmFVu0wlU','ses_d0c04274fffePGhCSKSHz0DhWn',4,'message.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"msg_2f3fbe95b001RL0tmc7P34VQWq","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","role":"assistant","time":{"created":1779389702491},"parentID":"msg_2f3fbe258001stuNk3kMm2IqAo","modelID":"model","providerID":"scripted","mode":"build","agent":"build","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}}}}');
INSERT INTO "event" VALUES('evt_2f3fbfa7a001q3le0idkzzJ1qX','ses_d0c04274fffePGhCSKSHz0DhWn',5,'session.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"ses_d0c04274fffePGhCSKSHz0DhWn","slug":"glowing-planet","projectID":"8298997d6cb489d61787d79b2cea7c33f89b1331","directory":"/home/dev/project","path":"","cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"title":"Auxiliary response.","agent":"build","model":{"id":"model","providerID":"scripted"},"version":"1.19.6","time":{"created":1779389698225,"updated":1779389701429}}}');
INSERT INTO "event" VALUES('evt_2f3fc128b001Pn31lkElAaULQQ','ses_d0c04274fffePGhCSKSHz0DhWn',6,'session.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"ses_d0c04274fffePGhCSKSHz0DhWn","slug":"glowing-planet","projectID":"8298997d6cb489d61787d79b2cea7c33f89b1331","directory":"/home/dev/project","path":"","summary":{"additions":0,"deletions":0,"files":0},"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"title":"Auxiliary response.","agent":"build","model":{"id":"model","providerID":"scripted"},"version":"1.19.6","time":{"created":1779389698225,"updated":1779389712994}}}');
INSERT INTO "event" VALUES('evt_2f3fc1534001AFzNOAR1ezQwed','ses_d0c04274fffePGhCSKSHz0DhWn',7,'message.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"msg_2f3fbe258001stuNk3kMm2IqAo","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","role":"user","time":{"created":1779389700696},"summary":{"diffs":[]},"agent":"build","model":{"providerID":"scripted","modelID":"model"}}}');
INSERT INTO "event" VALUES('evt_2f3fca827001w8hxPdn97smuO6','ses_d0c04274fffePGhCSKSHz0DhWn',8,'message.part.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","part":{"id":"prt_2f3fca827001h5sv75WXaSXrMs","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","messageID":"msg_2f3fbe95b001RL0tmc7P34VQWq","type":"step-start","snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1"},"time":1779389751335}');
INSERT INTO "event" VALUES('evt_2f3fcaa560012NGXGMWiCBhp1C','ses_d0c04274fffePGhCSKSHz0DhWn',9,'message.part.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","part":{"id":"prt_2f3fcaa56001iLKiqwTwKlXu0w","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","messageID":"msg_2f3fbe95b001RL0tmc7P34VQWq","type":"tool","callID":"call_833656afa21c","tool":"task","state":{"status":"pending","input":{},"raw":""}},"time":1779389751894}');
INSERT INTO "event" VALUES('evt_2f3fcad5f001pp6nOLHv1KKGLd','ses_d0c0352a1ffePbbRV9lm7jNA8e',0,'session.created.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","info":{"id":"ses_d0c0352a1ffePbbRV9lm7jNA8e","slug":"glowing-planet","projectID":"8298997d6cb489d61787d79b2cea7c33f89b1331","directory":"/home/dev/project","path":"","parentID":"ses_d0c04274fffePGhCSKSHz0DhWn","cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"title":"Inspect the rows (@general subagent)","agent":"general","version":"1.19.6","time":{"created":1779389752670,"updated":1779389752670},"permission":[{"permission":"task","pattern":"*","action":"deny"}]}}');
INSERT INTO "event" VALUES('evt_2f3fcae65001UumN79CeBHGuzN','ses_d0c04274fffePGhCSKSHz0DhWn',10,'message.part.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","part":{"id":"prt_2f3fcaa56001iLKiqwTwKlXu0w","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","messageID":"msg_2f3fbe95b001RL0tmc7P34VQWq","type":"tool","callID":"call_833656afa21c","tool":"task","state":{"status":"running","input":{"description":"Inspect the rows","prompt":"Inspect the tapir rows","subagent_type":"general"},"title":"Inspect the rows","metadata":{"parentSessionId":"ses_d0c04274fffePGhCSKSHz0DhWn","sessionId":"ses_d0c0352a1ffePbbRV9lm7jNA8e","model":{"modelID":"model","providerID":"scripted"}},"time":{"start":1779389752879}}},"time":1779389752932}');
INSERT INTO "event" VALUES('evt_2f3fcaf9b001W6N3utTPyTgwM0','ses_d0c0352a1ffePbbRV9lm7jNA8e',1,'session.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","info":{"id":"ses_d0c0352a1ffePbbRV9lm7jNA8e","slug":"glowing-planet","projectID":"8298997d6cb489d61787d79b2cea7c33f89b1331","directory":"/home/dev/project","path":"","parentID":"ses_d0c04274fffePGhCSKSHz0DhWn","cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"title":"Inspect the rows (@general subagent)","agent":"general","model":{"id":"model","providerID":"scripted","variant":"default"},"version":"1.19.6","time":{"created":1779389752670,"updated":1779389753176},"permission":[{"permission":"task","pattern":"*","action":"deny"}]}}');
INSERT INTO "event" VALUES('evt_2f3fcb026001JrRKW2VYyXdnC7','ses_d0c0352a1ffePbbRV9lm7jNA8e',2,'message.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","info":{"id":"msg_2f3fcaf55001iFIZNPRk3V7BLE","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","role":"user","time":{"created":1779389753176},"agent":"general","model":{"providerID":"scripted","modelID":"model"}}}');
INSERT INTO "event" VALUES('evt_2f3fcb07b001BMrYRzCHqFvUxb','ses_d0c0352a1ffePbbRV9lm7jNA8e',3,'message.part.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","part":{"id":"prt_2f3fcafdc001s4GDCx3720NM0M","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","messageID":"msg_2f3fcaf55001iFIZNPRk3V7BLE","type":"text","text":"Inspect the tapir rows"},"time":1779389753467}');
INSERT INTO "event" VALUES('evt_2f3fcb130001I6K98074nLMW1x','ses_d0c0352a1ffePbbRV9lm7jNA8e',4,'session.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","info":{"id":"ses_d0c0352a1ffePbbRV9lm7jNA8e","slug":"glowing-planet","projectID":"8298997d6cb489d61787d79b2cea7c33f89b1331","directory":"/home/dev/project","path":"","parentID":"ses_d0c04274fffePGhCSKSHz0DhWn","cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"title":"Inspect the rows (@general subagent)","agent":"general","model":{"id":"model","providerID":"scripted","variant":"default"},"version":"1.19.6","time":{"created":1779389752670,"updated":1779389753645},"permission":[{"permission":"task","pattern":"*","action":"deny"}]}}');
INSERT INTO "event" VALUES('evt_2f3fcb2c0001LMl7qe7QH6o7sU','ses_d0c04274fffePGhCSKSHz0DhWn',11,'message.part.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","part":{"id":"prt_2f3fcaa56001iLKiqwTwKlXu0w","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","messageID":"msg_2f3fbe95b001RL0tmc7P34VQWq","type":"tool","callID":"call_833656afa21c","tool":"task","state":{"status":"running","input":{"description":"Inspect the rows","prompt":"Inspect the tapir rows","subagent_type":"general"},"title":"Inspect the rows","metadata":{"parentSessionId":"ses_d0c04274fffePGhCSKSHz0DhWn","sessionId":"ses_d0c0352a1ffePbbRV9lm7jNA8e","model":{"modelID":"model","providerID":"scripted"}},"time":{"start":1779389752879}}},"time":1779389753924}');
INSERT INTO "event" VALUES('evt_2f3fcb45b001EywlNxkKCmnS6h','ses_d0c0352a1ffePbbRV9lm7jNA8e',5,'message.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","info":{"id":"msg_2f3fcb45a001ubPxuCf6ME5juP","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","role":"assistant","time":{"created":1779389754458},"parentID":"msg_2f3fcaf55001iFIZNPRk3V7BLE","modelID":"model","providerID":"scripted","mode":"general","agent":"general","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}}}}');
INSERT INTO "event" VALUES('evt_2f3fcc12d001HyJhrKmqcrxG98','ses_d0c0352a1ffePbbRV9lm7jNA8e',6,'session.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","info":{"id":"ses_d0c0352a1ffePbbRV9lm7jNA8e","slug":"glowing-planet","projectID":"8298997d6cb489d61787d79b2cea7c33f89b1331","directory":"/home/dev/project","path":"","parentID":"ses_d0c04274fffePGhCSKSHz0DhWn","summary":{"additions":0,"deletions":0,"files":0},"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"title":"Inspect the rows (@general subagent)","agent":"general","model":{"id":"model","providerID":"scripted","variant":"default"},"version":"1.19.6","time":{"created":1779389752670,"updated":1779389757671},"permission":[{"permission":"task","pattern":"*","action":"deny"}]}}');
INSERT INTO "event" VALUES('evt_2f3fcc22a001WSVdBgDuB5sZ6s','ses_d0c0352a1ffePbbRV9lm7jNA8e',7,'message.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","info":{"id":"msg_2f3fcaf55001iFIZNPRk3V7BLE","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","role":"user","time":{"created":1779389753176},"summary":{"diffs":[]},"agent":"general","model":{"providerID":"scripted","modelID":"model"}}}');
INSERT INTO "event" VALUES('evt_2f3fcc873001MVw6ZTx5NEOPfm','ses_d0c0352a1ffePbbRV9lm7jNA8e',8,'message.part.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","part":{"id":"prt_2f3fcc872001x3d65z5mKX9tDb","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","messageID":"msg_2f3fcb45a001ubPxuCf6ME5juP","type":"step-start","snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1"},"time":1779389759603}');
INSERT INTO "event" VALUES('evt_2f3fcc94a001g2oQk9W2PGiU79','ses_d0c0352a1ffePbbRV9lm7jNA8e',9,'message.part.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","part":{"id":"prt_2f3fcc949001rssY8I28YeXJ42","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","messageID":"msg_2f3fcb45a001ubPxuCf6ME5juP","type":"tool","callID":"call_67ba46cedff1","tool":"bash","state":{"status":"pending","input":{},"raw":""}},"time":1779389759818}');
INSERT INTO "event" VALUES('evt_2f3fccb77001DDdUXdNnw1jpl8','ses_d0c0352a1ffePbbRV9lm7jNA8e',10,'message.part.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","part":{"id":"prt_2f3fcc949001rssY8I28YeXJ42","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","messageID":"msg_2f3fcb45a001ubPxuCf6ME5juP","type":"tool","callID":"call_67ba46cedff1","tool":"bash","state":{"status":"running","input":{"command":"echo quetzal-output","description":"Scripted command"},"time":{"start":1779389760375}}},"time":1779389760375}');
INSERT INTO "event" VALUES('evt_2f3fcda0e001uamwS6GKT5HD9G','ses_d0c0352a1ffePbbRV9lm7jNA8e',11,'message.part.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","part":{"id":"prt_2f3fcc949001rssY8I28YeXJ42","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","messageID":"msg_2f3fcb45a001ubPxuCf6ME5juP","type":"tool","callID":"call_67ba46cedff1","tool":"bash","state":{"status":"running","input":{"command":"echo quetzal-output","description":"Scripted command"},"metadata":{"output":""},"time":{"start":1779389760375}}},"time":1779389764110}');
INSERT INTO "event" VALUES('evt_2f3fcddae001xZGN1eU6opUMqk','ses_d0c0352a1ffePbbRV9lm7jNA8e',12,'message.part.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","part":{"id":"prt_2f3fcc949001rssY8I28YeXJ42","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","messageID":"msg_2f3fcb45a001ubPxuCf6ME5juP","type":"tool","callID":"call_67ba46cedff1","tool":"bash","state":{"status":"running","input":{"command":"echo quetzal-output","description":"Scripted command"},"metadata":{"output":"quetzal-output\n"},"time":{"start":1779389760375}}},"time":1779389765038}');
INSERT INTO "event" VALUES('evt_2f3fcdf0c001HQ9tiunFGdaUKo','ses_d0c0352a1ffePbbRV9lm7jNA8e',13,'message.part.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","part":{"id":"prt_2f3fcc949001rssY8I28YeXJ42","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","messageID":"msg_2f3fcb45a001ubPxuCf6ME5juP","type":"tool","callID":"call_67ba46cedff1","tool":"bash","state":{"status":"completed","input":{"command":"echo quetzal-output","description":"Scripted command"},"output":"quetzal-output\n","title":"echo quetzal-output","metadata":{"output":"quetzal-output\n","exit":0,"truncated":false},"time":{"start":1779389760375,"end":1779389765387}}},"time":1779389765388}');
INSERT INTO "event" VALUES('evt_2f3fce43a001ps865JHImfw4l2','ses_d0c0352a1ffePbbRV9lm7jNA8e',14,'message.part.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","part":{"id":"prt_2f3fce439001Q6E5n5hx13Q0Fg","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","messageID":"msg_2f3fcb45a001ubPxuCf6ME5juP","type":"step-finish","reason":"tool-calls","snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1","cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"read":400,"write":0}}},"time":1779389766714}');
INSERT INTO "event" VALUES('evt_2f3fce535001MXZ1J965a2sSCF','ses_d0c0352a1ffePbbRV9lm7jNA8e',15,'message.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","info":{"id":"msg_2f3fcb45a001ubPxuCf6ME5juP","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","role":"assistant","time":{"created":1779389754458},"parentID":"msg_2f3fcaf55001iFIZNPRk3V7BLE","modelID":"model","providerID":"scripted","mode":"general","agent":"general","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"read":400,"write":0}},"finish":"tool-calls"}}');
INSERT INTO "event" VALUES('evt_2f3fceab8001prg0VVxgaTpyFl','ses_d0c0352a1ffePbbRV9lm7jNA8e',16,'message.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","info":{"id":"msg_2f3fcb45a001ubPxuCf6ME5juP","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","role":"assistant","time":{"created":1779389754458,"completed":1779389768376},"parentID":"msg_2f3fcaf55001iFIZNPRk3V7BLE","modelID":"model","providerID":"scripted","mode":"general","agent":"general","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"read":400,"write":0}},"finish":"tool-calls"}}');
INSERT INTO "event" VALUES('evt_2f3fceb970017sVvP46UmW8lq4','ses_d0c0352a1ffePbbRV9lm7jNA8e',17,'message.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","info":{"id":"msg_2f3fceb970012ivI5nTODX1jCv","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","role":"assistant","time":{"created":1779389768599},"parentID":"msg_2f3fcaf55001iFIZNPRk3V7BLE","modelID":"model","providerID":"scripted","mode":"general","agent":"general","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}}}}');
INSERT INTO "event" VALUES('evt_2f3fcedce001liFBZM7ratyRCh','ses_d0c0352a1ffePbbRV9lm7jNA8e',18,'session.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","info":{"id":"ses_d0c0352a1ffePbbRV9lm7jNA8e","slug":"glowing-planet","projectID":"8298997d6cb489d61787d79b2cea7c33f89b1331","directory":"/home/dev/project","path":"","parentID":"ses_d0c04274fffePGhCSKSHz0DhWn","summary":{"additions":0,"deletions":0,"files":0},"cost":0.00267,"tokens":{"input":600,"output":50,"reasoning":0,"cache":{"read":400,"write":0}},"title":"Inspect the rows (@general subagent)","agent":"general","model":{"id":"model","providerID":"scripted","variant":"default"},"version":"1.19.6","time":{"created":1779389752670,"updated":1779389769165},"permission":[{"permission":"task","pattern":"*","action":"deny"}]}}');
INSERT INTO "event" VALUES('evt_2f3fcf85a001R8z5gNd4ybXYY4','ses_d0c0352a1ffePbbRV9lm7jNA8e',19,'message.part.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","part":{"id":"prt_2f3fcf85a001IbHdRjWtW0pXxN","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","messageID":"msg_2f3fceb970012ivI5nTODX1jCv","type":"step-start","snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1"},"time":1779389771866}');
INSERT INTO "event" VALUES('evt_2f3fcf937001c0ZuTiu5VXrcNN','ses_d0c0352a1ffePbbRV9lm7jNA8e',20,'message.part.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","part":{"id":"prt_2f3fcf937001Y8I3ur6VGIfTqH","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","messageID":"msg_2f3fceb970012ivI5nTODX1jCv","type":"text","text":"","time":{"start":1779389772087}},"time":1779389772087}');
INSERT INTO "event" VALUES('evt_2f3fcfa55001GikHjcCdzmhwGx','ses_d0c0352a1ffePbbRV9lm7jNA8e',21,'message.part.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","part":{"id":"prt_2f3fcf937001Y8I3ur6VGIfTqH","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","messageID":"msg_2f3fceb970012ivI5nTODX1jCv","type":"text","text":"The tapir rows are valid.","time":{"start":1779389772087,"end":1779389772325}},"time":1779389772372}');
INSERT INTO "event" VALUES('evt_2f3fcfb4d001wMyTzaL0JfBFHY','ses_d0c0352a1ffePbbRV9lm7jNA8e',22,'message.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","info":{"id":"msg_2f3fcaf55001iFIZNPRk3V7BLE","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","role":"user","time":{"created":1779389753176},"summary":{"diffs":[]},"agent":"general","model":{"providerID":"scripted","modelID":"model"}}}');
INSERT INTO "event" VALUES('evt_2f3fcff96001XuP2zFcgtwWe96','ses_d0c0352a1ffePbbRV9lm7jNA8e',23,'message.part.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","part":{"id":"prt_2f3fcff95001EsS5tvKlEVbtwR","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","messageID":"msg_2f3fceb970012ivI5nTODX1jCv","type":"step-finish","reason":"stop","snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1","cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"read":400,"write":0}}},"time":1779389773718}');
INSERT INTO "event" VALUES('evt_2f3fcfffc0017f22PAlwYm5HCc','ses_d0c0352a1ffePbbRV9lm7jNA8e',24,'message.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","info":{"id":"msg_2f3fceb970012ivI5nTODX1jCv","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","role":"assistant","time":{"created":1779389768599},"parentID":"msg_2f3fcaf55001iFIZNPRk3V7BLE","modelID":"model","providerID":"scripted","mode":"general","agent":"general","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"read":400,"write":0}},"finish":"stop"}}');
INSERT INTO "event" VALUES('evt_2f3fd0421001LDiqs5alhoGcgQ','ses_d0c0352a1ffePbbRV9lm7jNA8e',25,'message.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","info":{"id":"msg_2f3fceb970012ivI5nTODX1jCv","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","role":"assistant","time":{"created":1779389768599,"completed":1779389774857},"parentID":"msg_2f3fcaf55001iFIZNPRk3V7BLE","modelID":"model","providerID":"scripted","mode":"general","agent":"general","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"read":400,"write":0}},"finish":"stop"}}');
INSERT INTO "event" VALUES('evt_2f3fd06c3001aTPFoopxbfFWxZ','ses_d0c04274fffePGhCSKSHz0DhWn',12,'message.part.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","part":{"id":"prt_2f3fcaa56001iLKiqwTwKlXu0w","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","messageID":"msg_2f3fbe95b001RL0tmc7P34VQWq","type":"tool","callID":"call_833656afa21c","tool":"task","state":{"status":"completed","input":{"description":"Inspect the rows","prompt":"Inspect the tapir rows","subagent_type":"general"},"output":"<task id=\"ses_d0c0352a1ffePbbRV9lm7jNA8e\" state=\"completed\">\n<task_result>\nThe tapir rows are valid.\n</task_result>\n</task>","title":"Inspect the rows","metadata":{"parentSessionId":"ses_d0c04274fffePGhCSKSHz0DhWn","sessionId":"ses_d0c0352a1ffePbbRV9lm7jNA8e","model":{"modelID":"model","providerID":"scripted"},"truncated":false},"time":{"start":1779389752879,"end":1779389775555}}},"time":1779389775555}');
INSERT INTO "event" VALUES('evt_2f3fd08e6001s5Q5qN3Cb6CWma','ses_d0c0352a1ffePbbRV9lm7jNA8e',26,'session.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","info":{"id":"ses_d0c0352a1ffePbbRV9lm7jNA8e","slug":"glowing-planet","projectID":"8298997d6cb489d61787d79b2cea7c33f89b1331","directory":"/home/dev/project","path":"","parentID":"ses_d0c04274fffePGhCSKSHz0DhWn","summary":{"additions":0,"deletions":0,"files":0},"cost":0.00534,"tokens":{"input":1200,"output":100,"reasoning":0,"cache":{"read":800,"write":0}},"title":"Inspect the rows (@general subagent)","agent":"general","model":{"id":"model","providerID":"scripted","variant":"default"},"version":"1.19.6","time":{"created":1779389752670,"updated":1779389775955},"permission":[{"permission":"task","pattern":"*","action":"deny"}]}}');
INSERT INTO "event" VALUES('evt_2f3fd12e7001K9UadChVCIwxoi','ses_d0c04274fffePGhCSKSHz0DhWn',13,'message.part.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","part":{"id":"prt_2f3fd12e7001XUkJ9sjMCY1Mah","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","messageID":"msg_2f3fbe95b001RL0tmc7P34VQWq","type":"step-finish","reason":"tool-calls","snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1","cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"read":400,"write":0}}},"time":1779389778663}');
INSERT INTO "event" VALUES('evt_2f3fd146a001E72oAVD41lXLyo','ses_d0c04274fffePGhCSKSHz0DhWn',14,'message.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"msg_2f3fbe95b001RL0tmc7P34VQWq","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","role":"assistant","time":{"created":1779389702491},"parentID":"msg_2f3fbe258001stuNk3kMm2IqAo","modelID":"model","providerID":"scripted","mode":"build","agent":"build","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"read":400,"write":0}},"finish":"tool-calls"}}');
INSERT INTO "event" VALUES('evt_2f3fd1d95001KRtFGI0C4N9ILZ','ses_d0c04274fffePGhCSKSHz0DhWn',15,'message.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"msg_2f3fbe95b001RL0tmc7P34VQWq","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","role":"assistant","time":{"created":1779389702491,"completed":1779389781349},"parentID":"msg_2f3fbe258001stuNk3kMm2IqAo","modelID":"model","providerID":"scripted","mode":"build","agent":"build","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"read":400,"write":0}},"finish":"tool-calls"}}');
INSERT INTO "event" VALUES('evt_2f3fd1f850011iG73we14oETU2','ses_d0c04274fffePGhCSKSHz0DhWn',16,'message.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"msg_2f3fd1f84001Ckhnrg9XgfIm0j","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","role":"assistant","time":{"created":1779389781892},"parentID":"msg_2f3fbe258001stuNk3kMm2IqAo","modelID":"model","providerID":"scripted","mode":"build","agent":"build","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}}}}');
INSERT INTO "event" VALUES('evt_2f3fd207200123mjE7JJED8lHj','ses_d0c04274fffePGhCSKSHz0DhWn',17,'session.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"ses_d0c04274fffePGhCSKSHz0DhWn","slug":"glowing-planet","projectID":"8298997d6cb489d61787d79b2cea7c33f89b1331","directory":"/home/dev/project","path":"","summary":{"additions":0,"deletions":0,"files":0},"cost":0.00267,"tokens":{"input":600,"output":50,"reasoning":0,"cache":{"read":400,"write":0}},"title":"Auxiliary response.","agent":"build","model":{"id":"model","providerID":"scripted"},"version":"1.19.6","time":{"created":1779389698225,"updated":1779389782128}}}');
INSERT INTO "event" VALUES('evt_2f3fd2ec5001CYgUWaqwRDcQS2','ses_d0c04274fffePGhCSKSHz0DhWn',18,'message.part.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","part":{"id":"prt_2f3fd2ec5001TRHE1IURNERPzG","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","messageID":"msg_2f3fd1f84001Ckhnrg9XgfIm0j","type":"step-start","snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1"},"time":1779389785797}');
INSERT INTO "event" VALUES('evt_2f3fd2f2e001wuFixzJnXYslgP','ses_d0c04274fffePGhCSKSHz0DhWn',19,'message.part.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","part":{"id":"prt_2f3fd2f2e001mL0Ix19wq26gd9","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","messageID":"msg_2f3fd1f84001Ckhnrg9XgfIm0j","type":"text","text":"","time":{"start":1779389785902}},"time":1779389785902}');
INSERT INTO "event" VALUES('evt_2f3fd2fc70010JuxvCMcAbjYs1','ses_d0c04274fffePGhCSKSHz0DhWn',20,'message.part.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","part":{"id":"prt_2f3fd2f2e001mL0Ix19wq26gd9","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","messageID":"msg_2f3fd1f84001Ckhnrg9XgfIm0j","type":"text","text":"The importer now handles quetzal rows.","time":{"start":1779389785902,"end":1779389786054}},"time":1779389786054}');
INSERT INTO "event" VALUES('evt_2f3fd30fe0015Pl2tDIH96nKLg','ses_d0c0352a1ffePbbRV9lm7jNA8e',27,'message.updated.1','{"sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","info":{"id":"msg_2f3fcaf55001iFIZNPRk3V7BLE","sessionID":"ses_d0c0352a1ffePbbRV9lm7jNA8e","role":"user","time":{"created":1779389753176},"summary":{"diffs":[]},"agent":"general","model":{"providerID":"scripted","modelID":"model"}}}');
INSERT INTO "event" VALUES('evt_2f3fd3633001Xj2VNkfUiiFA5b','ses_d0c04274fffePGhCSKSHz0DhWn',21,'message.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"msg_2f3fbe258001stuNk3kMm2IqAo","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","role":"user","time":{"created":1779389700696},"summary":{"diffs":[]},"agent":"build","model":{"providerID":"scripted","modelID":"model"}}}');
INSERT INTO "event" VALUES('evt_2f3fd3950001KWghuIuCESFjQg','ses_d0c04274fffePGhCSKSHz0DhWn',22,'message.part.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","part":{"id":"prt_2f3fd3950001Yo0LA1xgY2Uh2Y","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","messageID":"msg_2f3fd1f84001Ckhnrg9XgfIm0j","type":"step-finish","reason":"stop","snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1","cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"read":400,"write":0}}},"time":1779389788496}');
INSERT INTO "event" VALUES('evt_2f3fd39d8001d3Nt8avfkH4ldR','ses_d0c04274fffePGhCSKSHz0DhWn',23,'message.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"msg_2f3fd1f84001Ckhnrg9XgfIm0j","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","role":"assistant","time":{"created":1779389781892},"parentID":"msg_2f3fbe258001stuNk3kMm2IqAo","modelID":"model","providerID":"scripted","mode":"build","agent":"build","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"read":400,"write":0}},"finish":"stop"}}');
INSERT INTO "event" VALUES('evt_2f3fd41a6001U9IPp6VHWO21g7','ses_d0c04274fffePGhCSKSHz0DhWn',24,'message.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"msg_2f3fd1f84001Ckhnrg9XgfIm0j","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","role":"assistant","time":{"created":1779389781892,"completed":1779389790629},"parentID":"msg_2f3fbe258001stuNk3kMm2IqAo","modelID":"model","providerID":"scripted","mode":"build","agent":"build","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"read":400,"write":0}},"finish":"stop"}}');
INSERT INTO "event" VALUES('evt_2f3fd4322001gyTFaKaEPlzE2z','ses_d0c04274fffePGhCSKSHz0DhWn',25,'session.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"ses_d0c04274fffePGhCSKSHz0DhWn","slug":"glowing-planet","projectID":"8298997d6cb489d61787d79b2cea7c33f89b1331","directory":"/home/dev/project","path":"","summary":{"additions":0,"deletions":0,"files":0},"cost":0.00534,"tokens":{"input":1200,"output":100,"reasoning":0,"cache":{"read":800,"write":0}},"title":"Auxiliary response.","agent":"build","model":{"id":"model","providerID":"scripted"},"version":"1.19.6","time":{"created":1779389698225,"updated":1779389791009}}}');
INSERT INTO "event" VALUES('evt_2f3fd47ee00121ga67d0uiVMkk','ses_d0c04274fffePGhCSKSHz0DhWn',26,'message.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"msg_2f3fbe258001stuNk3kMm2IqAo","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","role":"user","time":{"created":1779389700696},"summary":{"diffs":[]},"agent":"build","model":{"providerID":"scripted","modelID":"model"}}}');
INSERT INTO "event" VALUES('evt_2f3fd4b13001NE8TjQVJhZvnXl','ses_d0c04274fffePGhCSKSHz0DhWn',27,'message.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"msg_2f3fd4b13001CdugTlH0Ch63Rt","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","role":"user","time":{"created":1779389793043},"agent":"build","model":{"providerID":"scripted","modelID":"model"}}}');
INSERT INTO "event" VALUES('evt_2f3fd4b8f0013uRHltmSQNPuUB','ses_d0c04274fffePGhCSKSHz0DhWn',28,'message.part.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","part":{"id":"prt_2f3fd4b8f0017L4wI1St9BYIli","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","messageID":"msg_2f3fd4b13001CdugTlH0Ch63Rt","type":"compaction","auto":false},"time":1779389793167}');
INSERT INTO "event" VALUES('evt_2f3fd4d5a001ZN0ssbldg0XcGC','ses_d0c04274fffePGhCSKSHz0DhWn',29,'message.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"msg_2f3fd4d5a0010XMEGQsBx8yVkc","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","role":"assistant","time":{"created":1779389793626},"parentID":"msg_2f3fd4b13001CdugTlH0Ch63Rt","modelID":"model","providerID":"scripted","mode":"compaction","agent":"compaction","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"summary":true,"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}}}}');
INSERT INTO "event" VALUES('evt_2f3fd53f3001wKwrxTprpFguXy','ses_d0c04274fffePGhCSKSHz0DhWn',30,'message.part.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","part":{"id":"prt_2f3fd53f2001NYzwlIaznvlU9b","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","messageID":"msg_2f3fd4d5a0010XMEGQsBx8yVkc","type":"step-start","snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1"},"time":1779389795314}');
INSERT INTO "event" VALUES('evt_2f3fd546f001aigpLggi6E3e86','ses_d0c04274fffePGhCSKSHz0DhWn',31,'message.part.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","part":{"id":"prt_2f3fd546e001YbZy49HzrlABIi","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","messageID":"msg_2f3fd4d5a0010XMEGQsBx8yVkc","type":"text","text":"","time":{"start":1779389795438}},"time":1779389795438}');
INSERT INTO "event" VALUES('evt_2f3fd54e8001ufs56cf5HjKYKe','ses_d0c04274fffePGhCSKSHz0DhWn',32,'message.part.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","part":{"id":"prt_2f3fd546e001YbZy49HzrlABIi","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","messageID":"msg_2f3fd4d5a0010XMEGQsBx8yVkc","type":"text","text":"Auxiliary response.","time":{"start":1779389795438,"end":1779389795559}},"time":1779389795560}');
INSERT INTO "event" VALUES('evt_2f3fd6912001X4AZ3B6D0HmWO4','ses_d0c04274fffePGhCSKSHz0DhWn',33,'message.part.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","part":{"id":"prt_2f3fd6912001gCSdRX7RLfX2Zs","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","messageID":"msg_2f3fd4d5a0010XMEGQsBx8yVkc","type":"step-finish","reason":"stop","snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1","cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"read":400,"write":0}}},"time":1779389800722}');
INSERT INTO "event" VALUES('evt_2f3fd6c9a001t746g01544opYv','ses_d0c04274fffePGhCSKSHz0DhWn',34,'message.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"msg_2f3fd4d5a0010XMEGQsBx8yVkc","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","role":"assistant","time":{"created":1779389793626},"parentID":"msg_2f3fd4b13001CdugTlH0Ch63Rt","modelID":"model","providerID":"scripted","mode":"compaction","agent":"compaction","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"summary":true,"cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"read":400,"write":0}},"finish":"stop"}}');
INSERT INTO "event" VALUES('evt_2f3fd7720001KIFKOUHYm7CvR2','ses_d0c04274fffePGhCSKSHz0DhWn',35,'message.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"msg_2f3fd4d5a0010XMEGQsBx8yVkc","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","role":"assistant","time":{"created":1779389793626,"completed":1779389804320},"parentID":"msg_2f3fd4b13001CdugTlH0Ch63Rt","modelID":"model","providerID":"scripted","mode":"compaction","agent":"compaction","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"summary":true,"cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"read":400,"write":0}},"finish":"stop"}}');
INSERT INTO "event" VALUES('evt_2f3fd82b6001yLhxgIC6aI4nkE','ses_d0c04274fffePGhCSKSHz0DhWn',36,'session.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"ses_d0c04274fffePGhCSKSHz0DhWn","slug":"glowing-planet","projectID":"8298997d6cb489d61787d79b2cea7c33f89b1331","directory":"/home/dev/project","path":"","summary":{"additions":0,"deletions":0,"files":0},"cost":0.00801,"tokens":{"input":1800,"output":150,"reasoning":0,"cache":{"read":1200,"write":0}},"title":"Auxiliary response.","agent":"build","model":{"id":"model","providerID":"scripted"},"version":"1.19.6","time":{"created":1779389698225,"updated":1779389806965}}}');
INSERT INTO "event" VALUES('evt_2f3fd89aa001gohSR4y4fzoht7','ses_d0c04274fffePGhCSKSHz0DhWn',37,'message.updated.1','{"sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","info":{"id":"msg_2f3fd4b13001CdugTlH0Ch63Rt","sessionID":"ses_d0c04274fffePGhCSKSHz0DhWn","role":"user","time":{"created":1779389793043},"summary":{"diffs":[]},"agent":"build","model":{"providerID":"scripted","modelID":"model"}}}');
CREATE TABLE `event_sequence` (
          `aggregate_id` text PRIMARY KEY,
          `seq` integer NOT NULL,
          `owner_id` text
        );
INSERT INTO "event_sequence" VALUES('ses_d0c04274fffePGhCSKSHz0DhWn',37,NULL);
INSERT INTO "event_sequence" VALUES('ses_d0c0352a1ffePbbRV9lm7jNA8e',27,NULL);
CREATE TABLE `message` (
          `id` text PRIMARY KEY,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_message_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
INSERT INTO "message" VALUES('msg_2f3fbe258001stuNk3kMm2IqAo','ses_d0c04274fffePGhCSKSHz0DhWn',1779389700696,1779389792239,'{"role":"user","time":{"created":1779389700696},"agent":"build","model":{"providerID":"scripted","modelID":"model"},"summary":{"diffs":[]}}');
INSERT INTO "message" VALUES('msg_2f3fbe95b001RL0tmc7P34VQWq','ses_d0c04274fffePGhCSKSHz0DhWn',1779389702491,1779389781399,'{"parentID":"msg_2f3fbe258001stuNk3kMm2IqAo","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"write":0,"read":400}},"modelID":"model","providerID":"scripted","time":{"created":1779389702491,"completed":1779389781349},"finish":"tool-calls"}');
INSERT INTO "message" VALUES('msg_2f3fcaf55001iFIZNPRk3V7BLE','ses_d0c0352a1ffePbbRV9lm7jNA8e',1779389753176,1779389786368,'{"role":"user","time":{"created":1779389753176},"agent":"general","model":{"providerID":"scripted","modelID":"model"},"summary":{"diffs":[]}}');
INSERT INTO "message" VALUES('msg_2f3fcb45a001ubPxuCf6ME5juP','ses_d0c0352a1ffePbbRV9lm7jNA8e',1779389754458,1779389768419,'{"parentID":"msg_2f3fcaf55001iFIZNPRk3V7BLE","role":"assistant","mode":"general","agent":"general","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"write":0,"read":400}},"modelID":"model","providerID":"scripted","time":{"created":1779389754458,"completed":1779389768376},"finish":"tool-calls"}');
INSERT INTO "message" VALUES('msg_2f3fceb970012ivI5nTODX1jCv','ses_d0c0352a1ffePbbRV9lm7jNA8e',1779389768599,1779389774883,'{"parentID":"msg_2f3fcaf55001iFIZNPRk3V7BLE","role":"assistant","mode":"general","agent":"general","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"write":0,"read":400}},"modelID":"model","providerID":"scripted","time":{"created":1779389768599,"completed":1779389774857},"finish":"stop"}');
INSERT INTO "message" VALUES('msg_2f3fd1f84001Ckhnrg9XgfIm0j','ses_d0c04274fffePGhCSKSHz0DhWn',1779389781892,1779389790632,'{"parentID":"msg_2f3fbe258001stuNk3kMm2IqAo","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"write":0,"read":400}},"modelID":"model","providerID":"scripted","time":{"created":1779389781892,"completed":1779389790629},"finish":"stop"}');
INSERT INTO "message" VALUES('msg_2f3fd4b13001CdugTlH0Ch63Rt','ses_d0c04274fffePGhCSKSHz0DhWn',1779389793043,1779389809067,'{"role":"user","model":{"providerID":"scripted","modelID":"model"},"agent":"build","time":{"created":1779389793043},"summary":{"diffs":[]}}');
INSERT INTO "message" VALUES('msg_2f3fd4d5a0010XMEGQsBx8yVkc','ses_d0c04274fffePGhCSKSHz0DhWn',1779389793626,1779389804554,'{"role":"assistant","parentID":"msg_2f3fd4b13001CdugTlH0Ch63Rt","mode":"compaction","agent":"compaction","summary":true,"path":{"cwd":"/home/dev/project","root":"/home/dev/project"},"cost":0.00267,"tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"write":0,"read":400}},"modelID":"model","providerID":"scripted","time":{"created":1779389793626,"completed":1779389804320},"finish":"stop"}');
CREATE TABLE "migration" (id TEXT PRIMARY KEY, time_completed INTEGER NOT NULL);
INSERT INTO "migration" VALUES('20260127222353_familiar_lady_ursula',1779389615824);
INSERT INTO "migration" VALUES('20260211171708_add_project_commands',1779389615825);
INSERT INTO "migration" VALUES('20260213144116_wakeful_the_professor',1779389615826);
INSERT INTO "migration" VALUES('20260225215848_workspace',1779389615826);
INSERT INTO "migration" VALUES('20260227213759_add_session_workspace_id',1779389615826);
INSERT INTO "migration" VALUES('20260228203230_blue_harpoon',1779389615826);
INSERT INTO "migration" VALUES('20260303231226_add_workspace_fields',1779389615826);
INSERT INTO "migration" VALUES('20260309230000_move_org_to_state',1779389615827);
INSERT INTO "migration" VALUES('20260312043431_session_message_cursor',1779389615827);
INSERT INTO "migration" VALUES('20260323234822_events',1779389615827);
INSERT INTO "migration" VALUES('20260410174513_workspace-name',1779389615827);
INSERT INTO "migration" VALUES('20260413175956_chief_energizer',1779389615827);
INSERT INTO "migration" VALUES('20260423070820_add_icon_url_override',1779389615827);
INSERT INTO "migration" VALUES('20260427172553_slow_nightmare',1779389615827);
INSERT INTO "migration" VALUES('20260428004200_add_session_path',1779389615827);
INSERT INTO "migration" VALUES('20260501142318_next_venus',1779389615827);
INSERT INTO "migration" VALUES('20260504145000_add_sync_owner',1779389615827);
INSERT INTO "migration" VALUES('20260507164347_add_workspace_time',1779389615827);
INSERT INTO "migration" VALUES('20260510033149_session_usage',1779389615828);
INSERT INTO "migration" VALUES('20260511000411_data_migration_state',1779389615885);
INSERT INTO "migration" VALUES('20260511173437_session-metadata',1779389615886);
INSERT INTO "migration" VALUES('20260601010001_normalize_storage_paths',1779389615886);
INSERT INTO "migration" VALUES('20260601202201_amazing_prowler',1779389615886);
INSERT INTO "migration" VALUES('20260602002951_lowly_union_jack',1779389615886);
INSERT INTO "migration" VALUES('20260602182828_add_project_directories',1779389615886);
INSERT INTO "migration" VALUES('20260603001617_session_message_projection_indexes',1779389615886);
INSERT INTO "migration" VALUES('20260603040000_session_message_projection_order',1779389615886);
INSERT INTO "migration" VALUES('20260603141458_session_input_inbox',1779389615886);
INSERT INTO "migration" VALUES('20260603160727_jittery_ezekiel_stane',1779389615886);
INSERT INTO "migration" VALUES('20260604172448_event_sourced_session_input',1779389615886);
INSERT INTO "migration" VALUES('20260605003541_add_session_context_snapshot',1779389615886);
INSERT INTO "migration" VALUES('20260605042240_add_context_epoch_agent',1779389615887);
INSERT INTO "migration" VALUES('20260611035744_credential',1779389615887);
INSERT INTO "migration" VALUES('20260611192811_lush_chimera',1779389615887);
INSERT INTO "migration" VALUES('20260612174303_project_dir_strategy',1779389615887);
INSERT INTO "migration" VALUES('20260622142730_simplify_session_context_epoch',1779389615887);
INSERT INTO "migration" VALUES('20260622170816_reset_v2_session_state',1779389615887);
INSERT INTO "migration" VALUES('20260622202450_simplify_session_input',1779389615887);
CREATE TABLE `part` (
          `id` text PRIMARY KEY,
          `message_id` text NOT NULL,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_part_message_id_message_id_fk` FOREIGN KEY (`message_id`) REFERENCES `message`(`id`) ON DELETE CASCADE
        );
INSERT INTO "part" VALUES('prt_2f3fbe2b7001dFYNffZ8LuXpMG','msg_2f3fbe258001stuNk3kMm2IqAo','ses_d0c04274fffePGhCSKSHz0DhWn',1779389701213,1779389701299,'{"type":"text","text":"Fix the importer for quetzal rows"}');
INSERT INTO "part" VALUES('prt_2f3fca827001h5sv75WXaSXrMs','msg_2f3fbe95b001RL0tmc7P34VQWq','ses_d0c04274fffePGhCSKSHz0DhWn',1779389751335,1779389751581,'{"snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1","type":"step-start"}');
INSERT INTO "part" VALUES('prt_2f3fcaa56001iLKiqwTwKlXu0w','msg_2f3fbe95b001RL0tmc7P34VQWq','ses_d0c04274fffePGhCSKSHz0DhWn',1779389751894,1779389775614,'{"type":"tool","tool":"task","callID":"call_833656afa21c","state":{"status":"completed","input":{"description":"Inspect the rows","prompt":"Inspect the tapir rows","subagent_type":"general"},"output":"<task id=\"ses_d0c0352a1ffePbbRV9lm7jNA8e\" state=\"completed\">\n<task_result>\nThe tapir rows are valid.\n</task_result>\n</task>","metadata":{"parentSessionId":"ses_d0c04274fffePGhCSKSHz0DhWn","sessionId":"ses_d0c0352a1ffePbbRV9lm7jNA8e","model":{"modelID":"model","providerID":"scripted"},"truncated":false},"title":"Inspect the rows","time":{"start":1779389752879,"end":1779389775555}}}');
INSERT INTO "part" VALUES('prt_2f3fcafdc001s4GDCx3720NM0M','msg_2f3fcaf55001iFIZNPRk3V7BLE','ses_d0c0352a1ffePbbRV9lm7jNA8e',1779389753467,1779389753555,'{"type":"text","text":"Inspect the tapir rows"}');
INSERT INTO "part" VALUES('prt_2f3fcc872001x3d65z5mKX9tDb','msg_2f3fcb45a001ubPxuCf6ME5juP','ses_d0c0352a1ffePbbRV9lm7jNA8e',1779389759603,1779389759702,'{"snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1","type":"step-start"}');
INSERT INTO "part" VALUES('prt_2f3fcc949001rssY8I28YeXJ42','msg_2f3fcb45a001ubPxuCf6ME5juP','ses_d0c0352a1ffePbbRV9lm7jNA8e',1779389759818,1779389765427,'{"type":"tool","tool":"bash","callID":"call_67ba46cedff1","state":{"status":"completed","input":{"command":"echo quetzal-output","description":"Scripted command"},"output":"quetzal-output\n","metadata":{"output":"quetzal-output\n","exit":0,"truncated":false},"title":"echo quetzal-output","time":{"start":1779389760375,"end":1779389765387}}}');
INSERT INTO "part" VALUES('prt_2f3fce439001Q6E5n5hx13Q0Fg','msg_2f3fcb45a001ubPxuCf6ME5juP','ses_d0c0352a1ffePbbRV9lm7jNA8e',1779389766714,1779389766821,'{"reason":"tool-calls","snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1","type":"step-finish","tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"write":0,"read":400}},"cost":0.00267}');
INSERT INTO "part" VALUES('prt_2f3fcf85a001IbHdRjWtW0pXxN','msg_2f3fceb970012ivI5nTODX1jCv','ses_d0c0352a1ffePbbRV9lm7jNA8e',1779389771866,1779389771958,'{"snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1","type":"step-start"}');
INSERT INTO "part" VALUES('prt_2f3fcf937001Y8I3ur6VGIfTqH','msg_2f3fceb970012ivI5nTODX1jCv','ses_d0c0352a1ffePbbRV9lm7jNA8e',1779389772087,1779389772375,'{"type":"text","text":"The tapir rows are valid.","time":{"start":1779389772087,"end":1779389772325}}');
INSERT INTO "part" VALUES('prt_2f3fcff95001EsS5tvKlEVbtwR','msg_2f3fceb970012ivI5nTODX1jCv','ses_d0c0352a1ffePbbRV9lm7jNA8e',1779389773718,1779389773818,'{"reason":"stop","snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1","type":"step-finish","tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"write":0,"read":400}},"cost":0.00267}');
INSERT INTO "part" VALUES('prt_2f3fd12e7001XUkJ9sjMCY1Mah','msg_2f3fbe95b001RL0tmc7P34VQWq','ses_d0c04274fffePGhCSKSHz0DhWn',1779389778663,1779389778911,'{"reason":"tool-calls","snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1","type":"step-finish","tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"write":0,"read":400}},"cost":0.00267}');
INSERT INTO "part" VALUES('prt_2f3fd2ec5001TRHE1IURNERPzG','msg_2f3fd1f84001Ckhnrg9XgfIm0j','ses_d0c04274fffePGhCSKSHz0DhWn',1779389785797,1779389785814,'{"snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1","type":"step-start"}');
INSERT INTO "part" VALUES('prt_2f3fd2f2e001mL0Ix19wq26gd9','msg_2f3fd1f84001Ckhnrg9XgfIm0j','ses_d0c04274fffePGhCSKSHz0DhWn',1779389785902,1779389786235,'{"type":"text","text":"The importer now handles quetzal rows.","time":{"start":1779389785902,"end":1779389786054}}');
INSERT INTO "part" VALUES('prt_2f3fd3950001Yo0LA1xgY2Uh2Y','msg_2f3fd1f84001Ckhnrg9XgfIm0j','ses_d0c04274fffePGhCSKSHz0DhWn',1779389788496,1779389788629,'{"reason":"stop","snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1","type":"step-finish","tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"write":0,"read":400}},"cost":0.00267}');
INSERT INTO "part" VALUES('prt_2f3fd4b8f0017L4wI1St9BYIli','msg_2f3fd4b13001CdugTlH0Ch63Rt','ses_d0c04274fffePGhCSKSHz0DhWn',1779389793167,1779389793277,'{"type":"compaction","auto":false}');
INSERT INTO "part" VALUES('prt_2f3fd53f2001NYzwlIaznvlU9b','msg_2f3fd4d5a0010XMEGQsBx8yVkc','ses_d0c04274fffePGhCSKSHz0DhWn',1779389795314,1779389795377,'{"snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1","type":"step-start"}');
INSERT INTO "part" VALUES('prt_2f3fd546e001YbZy49HzrlABIi','msg_2f3fd4d5a0010XMEGQsBx8yVkc','ses_d0c04274fffePGhCSKSHz0DhWn',1779389795438,1779389795619,'{"type":"text","text":"Auxiliary response.","time":{"start":1779389795438,"end":1779389795559}}');
INSERT INTO "part" VALUES('prt_2f3fd6912001gCSdRX7RLfX2Zs','msg_2f3fd4d5a0010XMEGQsBx8yVkc','ses_d0c04274fffePGhCSKSHz0DhWn',1779389800722,1779389800940,'{"reason":"stop","snapshot":"2e81171448eb9f2ee3821e3d447aa6b2fe3ddba1","type":"step-finish","tokens":{"total":1050,"input":600,"output":50,"reasoning":0,"cache":{"write":0,"read":400}},"cost":0.00267}');
CREATE TABLE `permission` (
          `id` text PRIMARY KEY,
          `project_id` text NOT NULL,
          `action` text NOT NULL,
          `resource` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          CONSTRAINT `fk_permission_project_id_project_id_fk` FOREIGN KEY (`project_id`) REFERENCES `project`(`id`) ON DELETE CASCADE
        );
CREATE TABLE `project` (
          `id` text PRIMARY KEY,
          `worktree` text NOT NULL,
          `vcs` text,
          `name` text,
          `icon_url` text,
          `icon_url_override` text,
          `icon_color` text,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `time_initialized` integer,
          `sandboxes` text NOT NULL,
          `commands` text
        );
INSERT INTO "project" VALUES('8298997d6cb489d61787d79b2cea7c33f89b1331','/home/dev/project','git',NULL,NULL,NULL,NULL,1779389625550,1779389650198,NULL,'[]',NULL);
CREATE TABLE `project_directory` (
          `project_id` text NOT NULL,
          `directory` text NOT NULL,
          `type` text,
          `strategy` text,
          `time_created` integer NOT NULL,
          CONSTRAINT `project_directory_pk` PRIMARY KEY(`project_id`, `directory`),
          CONSTRAINT `fk_project_directory_project_id_project_id_fk` FOREIGN KEY (`project_id`) REFERENCES `project`(`id`) ON DELETE CASCADE
        );
INSERT INTO "project_directory" VALUES('8298997d6cb489d61787d79b2cea7c33f89b1331','/home/dev/project',NULL,NULL,1779389625733);
CREATE TABLE `session` (
          `id` text PRIMARY KEY,
          `project_id` text NOT NULL,
          `workspace_id` text,
          `parent_id` text,
          `slug` text NOT NULL,
          `directory` text NOT NULL,
          `path` text,
          `title` text NOT NULL,
          `version` text NOT NULL,
          `share_url` text,
          `summary_additions` integer,
          `summary_deletions` integer,
          `summary_files` integer,
          `summary_diffs` text,
          `metadata` text,
          `cost` real DEFAULT 0 NOT NULL,
          `tokens_input` integer DEFAULT 0 NOT NULL,
          `tokens_output` integer DEFAULT 0 NOT NULL,
          `tokens_reasoning` integer DEFAULT 0 NOT NULL,
          `tokens_cache_read` integer DEFAULT 0 NOT NULL,
          `tokens_cache_write` integer DEFAULT 0 NOT NULL,
          `revert` text,
          `permission` text,
          `agent` text,
          `model` text,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `time_compacting` integer,
          `time_archived` integer,
          CONSTRAINT `fk_session_project_id_project_id_fk` FOREIGN KEY (`project_id`) REFERENCES `project`(`id`) ON DELETE CASCADE
        );
INSERT INTO "session" VALUES('ses_d0c04274fffePGhCSKSHz0DhWn','8298997d6cb489d61787d79b2cea7c33f89b1331',NULL,NULL,'glowing-planet','/home/dev/project','','Auxiliary response.','1.19.6',NULL,0,0,0,NULL,NULL,0.00801,1800,150,0,1200,0,NULL,NULL,'build','{"id":"model","providerID":"scripted"}',1779389698225,1779389806965,NULL,NULL);
INSERT INTO "session" VALUES('ses_d0c0352a1ffePbbRV9lm7jNA8e','8298997d6cb489d61787d79b2cea7c33f89b1331',NULL,'ses_d0c04274fffePGhCSKSHz0DhWn','glowing-planet','/home/dev/project','','Inspect the rows (@general subagent)','1.19.6',NULL,0,0,0,NULL,NULL,0.00534,1200,100,0,800,0,NULL,'[{"permission":"task","pattern":"*","action":"deny"}]','general','{"id":"model","providerID":"scripted","variant":"default"}',1779389752670,1779389775955,NULL,NULL);
CREATE TABLE `session_context_epoch` (
          `session_id` text PRIMARY KEY,
          `baseline` text NOT NULL,
          `snapshot` text NOT NULL,
          `baseline_seq` integer NOT NULL,
          CONSTRAINT `fk_session_context_epoch_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
CREATE TABLE `session_input` (
          `id` text PRIMARY KEY,
          `session_id` text NOT NULL,
          `prompt` text NOT NULL,
          `delivery` text NOT NULL,
          `admitted_seq` integer NOT NULL,
          `promoted_seq` integer,
          `time_created` integer NOT NULL,
          CONSTRAINT `fk_session_input_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
CREATE TABLE `session_message` (
          `id` text PRIMARY KEY,
          `session_id` text NOT NULL,
          `type` text NOT NULL,
          `seq` integer NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_session_message_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
CREATE TABLE `session_share` (
          `session_id` text PRIMARY KEY,
          `id` text NOT NULL,
          `secret` text NOT NULL,
          `url` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          CONSTRAINT `fk_session_share_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
CREATE TABLE `todo` (
          `session_id` text NOT NULL,
          `content` text NOT NULL,
          `status` text NOT NULL,
          `priority` text NOT NULL,
          `position` integer NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          CONSTRAINT `todo_pk` PRIMARY KEY(`session_id`, `position`),
          CONSTRAINT `fk_todo_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
CREATE TABLE `workspace` (
          `id` text PRIMARY KEY,
          `type` text NOT NULL,
          `name` text DEFAULT '' NOT NULL,
          `branch` text,
          `directory` text,
          `extra` text,
          `project_id` text NOT NULL,
          `time_used` integer NOT NULL,
          CONSTRAINT `fk_workspace_project_id_project_id_fk` FOREIGN KEY (`project_id`) REFERENCES `project`(`id`) ON DELETE CASCADE
        );
CREATE UNIQUE INDEX `event_aggregate_seq_idx` ON `event` (`aggregate_id`,`seq`);
CREATE INDEX `event_aggregate_type_seq_idx` ON `event` (`aggregate_id`,`type`,`seq`);
CREATE UNIQUE INDEX `permission_project_action_resource_idx` ON `permission` (`project_id`,`action`,`resource`);
CREATE INDEX `message_session_time_created_id_idx` ON `message` (`session_id`,`time_created`,`id`);
CREATE INDEX `part_message_id_id_idx` ON `part` (`message_id`,`id`);
CREATE INDEX `part_session_idx` ON `part` (`session_id`);
CREATE INDEX `session_input_session_pending_delivery_seq_idx` ON `session_input` (`session_id`,`promoted_seq`,`delivery`,`admitted_seq`);
CREATE UNIQUE INDEX `session_input_session_admitted_seq_idx` ON `session_input` (`session_id`,`admitted_seq`);
CREATE UNIQUE INDEX `session_input_session_promoted_seq_idx` ON `session_input` (`session_id`,`promoted_seq`);
CREATE UNIQUE INDEX `session_message_session_seq_idx` ON `session_message` (`session_id`,`seq`);
CREATE INDEX `session_message_session_type_seq_idx` ON `session_message` (`session_id`,`type`,`seq`);
CREATE INDEX `session_message_session_time_created_id_idx` ON `session_message` (`session_id`,`time_created`,`id`);
CREATE INDEX `session_message_time_created_idx` ON `session_message` (`time_created`);
CREATE INDEX `session_project_idx` ON `session` (`project_id`);
CREATE INDEX `session_workspace_idx` ON `session` (`workspace_id`);
CREATE INDEX `session_parent_idx` ON `session` (`parent_id`);
CREATE INDEX `todo_session_idx` ON `todo` (`session_id`);
COMMIT;
