//! The rules that a program's name and arguments determine. Each line is a program, then a pattern.

use longrun_toolchain::wildcard;

use super::pattern::Arguments;
use super::rule::Rule;

const PUSH: &str = "
    hg|sl|bzr|darcs|pijul|fossil|dolt|dvc|git-lfs|hub push
    jj git push
    svn commit|ci
    gt submit|ss
    git-push|git-send-pack|git-review";

const PUBLISH: &str = "
    npm|pnpm|yarn|bun|deno|jsr|lerna|changeset|vsce|ovsx|rush|expo publish|unpublish|deprecate
    npm|pnpm dist-tag|owner|access add|rm|set|grant|revoke
    yarn npm publish
    yarn workspace|workspaces .. publish
    cargo publish|yank
    cargo owner --add|--remove|-a|-r
    cargo release --execute|-x
    cargo workspaces|ws publish
    poetry|uv|hatch|flit|pdm|rye|maturin|wasm-pack|pixi|melos publish|upload
    twine|anaconda|conan|cabal|stack|luarocks|devpi|hf|huggingface-cli|butler upload|upload-*|push
    setup.py .. upload|register
    gem push|yank
    rake release
    mvn|mvnw .. deploy|deploy:*|release:perform|release:prepare|jib:build
    gradle|gradlew|sbt|mill .. publish*|*:publish*|jib|uploadArchives !*Local|*LocalRepository|publishM2
    dotnet nuget push|delete
    nuget|choco push|delete
    dart|flutter pub publish
    mix hex.publish
    lein deploy
    pod trunk|repo push
    docker|podman|buildah|nerdctl|helm|oras|crane|cachix|buf push
    docker|podman|docker-compose image|compose|manifest push
    docker|docker-compose .. build|bake --push
    skopeo copy * docker://*
    gh|glab release create|upload|edit|delete|delete-asset
    goreleaser release !--snapshot|--skip-publish|--skip=*publish*
    semantic-release|release-it|np !-d|--preview
    eas submit|update
    fastlane .. deliver|supply|pilot|release|beta|deploy|upload_*";

const DEPLOY: &str = "
    vercel !-v|dev|build|ls|list|logs|inspect|whoami|pull|link|login|help|init
    netlify|ntl|firebase|fly|flyctl|serverless|sls|sam|cdk|cdktf|sst|eb|wrangler|kamal|modal|chalice|zappa|copilot deploy
    azd|skaffold|dokku|okteto|convex|eas|devspace|garden|dep|mina|cf|docusaurus|hugo|hexo|ng|deno|deployctl deploy
    firebase *:deploy
    wrangler publish|rollback
    wrangler pages|versions|secret deploy|publish|put|upload
    fly|flyctl launch|scale
    fly|flyctl secrets set|unset|import
    railway|azd|tsuru up|redeploy
    amplify|cf|shopify push|publish
    supabase db|functions push|deploy
    heroku container:push|container:release|config:set|config:unset|ps:scale|ps:restart|restart|rollback|releases:rollback|run
    cap .. deploy|deploy:*
    mkdocs gh-deploy
    gh-pages|surge
    ghp-import -p|--push
    kubectl|oc apply|create|replace|patch|scale|set|edit|expose|run|autoscale|label|annotate !--local
    kubectl|oc rollout restart|undo|pause|resume
    helm|helmfile install|upgrade|rollback|apply|sync
    argocd app sync|create|rollback
    nomad .. run
    docker stack|service deploy|create|update
    ansible-playbook !--check|-C|--syntax-check|--list-*
    gcloud .. deploy|submit
    az .. up|deploy
    aws * deploy|create-deployment|update-function-code|update-service|publish-version";

const INFRASTRUCTURE: &str = "
    terraform|tofu|terragrunt apply|destroy|import|taint|force-unlock
    terragrunt run-all|run .. apply|destroy
    terraform|tofu|terragrunt state|workspace rm|mv|push|delete
    pulumi up|update|destroy|down
    pulumi stack|state rm|delete
    cdk|cdktf|serverless|sls|sst|sam|azd|amplify|eb|wrangler|helmfile|vagrant destroy|remove|delete|down|terminate
    kubectl|oc delete|drain|cordon|taint
    helm uninstall|delete|del|un
    eksctl|kops create|delete|upgrade|scale
    aws s3 rm|rb|mb|mv
    aws * delete*|terminate-*|create-*|put-*|update-*|modify-*|remove-*|run-*|start-*|stop-*|reboot-*|attach-*|detach-*
    aws * deregister-*|authorize-*|revoke-*|purge-*|change-*|batch-delete-*|batch-write-*|schedule-key-deletion
    gcloud|az|doctl|hcloud|linode-cli|oci|scw|openstack .. delete|destroy|create|update|rm|purge|stop|resize !config|configurations|components
    gsutil|s3cmd|mc rm|rb|del
    rclone delete|deletefile|purge
    fly|flyctl|wrangler|vercel|railway|supabase .. destroy|delete
    heroku|netlify|firebase destroy|*:destroy|*:delete|*:disable
    docker|podman volume rm|remove|prune
    docker|podman system prune
    docker|podman compose .. down -v|--volumes
    docker-compose|podman-compose down -v|--volumes
    docker stack|service|swarm rm|leave
    mkfs|mkfs.*|wipefs|fdisk|sfdisk|parted|blkdiscard|lvremove|vgremove /dev/* !-l|--list
    zfs|zpool destroy
    diskutil erase*
    shutdown|reboot|poweroff|halt
    systemctl stop|restart|disable|mask|poweroff|reboot !--user
    crontab -r";

const DATABASE: &str = "
    dropdb|dropuser|pg_dropcluster
    pg_restore -c|--clean
    mongorestore --drop
    mysqladmin|mariadb-admin .. drop
    redis-cli|valkey-cli .. FLUSHALL|FLUSHDB|flushall|flushdb
    prisma migrate reset
    prisma db push --force-reset|--accept-data-loss
    drizzle-kit push|push:* --force
    typeorm|typeorm-ts-node-commonjs|typeorm-ts-node-esm schema:sync
    mikro-orm schema:fresh|schema:drop|migration:fresh !-d|--dump
    mikro-orm schema:update -r|--run !--safe
    atlas schema apply --auto-approve
    atlas schema clean
    pg-schema-diff apply --allow-hazards|--skip-confirm-prompt
    psqldef|mysqldef|sqlite3def|mssqldef --enable-drop*
    skeema push --allow-unsafe
    sqlpackage *BlockOnPossibleDataLoss=false|*BlockOnPossibleDataLoss=False
    zenstack|zen db push --force-reset|--accept-data-loss
    astro db push --force-reset
    payload|ace migrate:fresh|migrate:reset|migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate
    console doctrine:schema:update|d:s:u -f|--force !--env=test
    knex migrate:rollback --all
    goose .. reset
    sea-orm-cli migrate fresh|reset|refresh
    flask db downgrade base
    rails|rake .. db:drop*|db:reset|db:purge*|db:migrate:reset|db:truncate_all|db:schema:load !RAILS_ENV=test
    manage.py|django-admin flush|reset_db
    manage.py|django-admin migrate * zero
    artisan migrate:fresh|migrate:reset|migrate:refresh|db:wipe !--env=testing
    console doctrine:database:drop|doctrine:schema:drop !--env=test
    mix ecto.drop|ecto.reset
    alembic downgrade base
    flyway .. clean
    liquibase .. drop-all|dropAll
    sequelize|sequelize-cli|typeorm db:drop|db:migrate:undo:all|schema:drop
    diesel|sqlx|supabase|turso|dbmate database|db reset|drop|destroy
    dbmate|migrate drop
    dotnet ef database drop
    heroku pg:reset
    bq rm
    kafka-topics|kafka-topics.sh --delete";

const SUDO: &str = "sudo|sudoedit|su|doas|pkexec|run0|runas|gsudo";

const MESSAGE: &str = "
    sendmail|mail|mailx|s-nail|mutt|neomutt|msmtp|ssmtp|swaks|sendemail|mpack|Send-MailMessage|telegram-send|apprise|slackcat|wall
    ntfy publish|pub|send
    signal-cli|himalaya|slack|slack-cli .. send
    twilio api:*:create
    toot post
    aws ses|sesv2|sns|sqs|pinpoint send-*|publish*
    gh|glab pr|mr|issue comment|note|review";

const PAID_API: &str = "
    openai api
    replicate run|train|prediction
    stripe .. create|post|delete|update|confirm|capture|cancel|refund
    aws bedrock-runtime|bedrock-agent-runtime|sagemaker-runtime|textract|rekognition|polly
    gcloud ai|ml .. predict|generate*
    claude|gemini -p|--print|--prompt
    codex exec|e
    aider -m|--message
    modal|sky|runpodctl run|launch|create";

const EXTERNAL_WRITE: &str = "
    gh|glab pr|mr|issue create|merge|close|reopen|edit|update|delete|ready|approve|lock|transfer
    gh|glab repo|gist|label|project|secret|variable|ssh-key|cache create|delete|edit|rename|archive|fork|sync|set|add
    gh workflow|run run|enable|disable|rerun|cancel|delete
    hub pull-request|create|delete|fork
    jira issue create|edit|move|delete|comment
    ngrok http|tcp|start
    cloudflared tunnel";

const DISCARD: &str = "
    hg revert|purge|strip
    hg update|up -C|--clean
    svn revert
    jj abandon|restore
    git-filter-repo|git_filter_repo|git-filter-branch|bfg|reposurgeon !--analyze
    java -jar bfg*.jar|*/bfg*.jar
    git-lfs migrate import|export !--no-rewrite
    hg|sl histedit|prune|rollback|censor
    jj op|operation abandon|restore
    jj --ignore-immutable";

const HISTORY: &str = "
    hg|sl rebase|amend|fold|absorb|uncommit
    hg|sl commit|ci --amend
    jj rebase|squash|split|absorb
    gt restack|modify|squash|fold
    git-revise|git-absorb";

const DEPENDENCY: &str = "
    npm|pnpm|bun install|i|add *
    yarn|cargo|poetry|uv|pdm|bundle|deno|pixi add
    pip|pip3|pipenv|gem|conda install * !-r|--requirement|-e|--editable|.
    uv pip install * !-r|--requirement|-e|--editable|.
    go get *
    composer require
    dotnet add .. package";

const MIGRATION: &str = "
    manage.py|django-admin|artisan|flyway migrate
    rails|rake|sequelize|sequelize-cli .. db:migrate|db:rollback
    alembic upgrade|downgrade
    prisma migrate|db dev|deploy|push
    knex migrate:*
    diesel|sqlx migration|migrate run|revert|redo
    drizzle-kit push|push:*|migrate
    mix ecto.migrate|ecto.rollback
    dotnet ef database update";

const TABLE: [(Rule, &str); 13] = [
    (Rule::Push, PUSH),
    (Rule::Publish, PUBLISH),
    (Rule::Deploy, DEPLOY),
    (Rule::Message, MESSAGE),
    (Rule::PaidApi, PAID_API),
    (Rule::Database, DATABASE),
    (Rule::Infrastructure, INFRASTRUCTURE),
    (Rule::Sudo, SUDO),
    (Rule::ExternalWrite, EXTERNAL_WRITE),
    (Rule::Discard, DISCARD),
    (Rule::Dependency, DEPENDENCY),
    (Rule::Migration, MIGRATION),
    (Rule::History, HISTORY),
];

pub(super) fn list_rules(program: &str, arguments: &Arguments) -> Vec<Rule> {
    let matches_line = |line: &str| {
        let mut words = line.split_ascii_whitespace();
        words.next().is_some_and(|programs| wildcard::matches_any(programs, program))
            && arguments.matches_pattern(words, false)
    };
    // Most programs are in no table, and this search is much faster than matching every line.
    let stem = program.split('.').next().unwrap_or(program);
    TABLE
        .iter()
        .filter(|(_, lines)| lines.contains(stem) && lines.lines().any(matches_line))
        .map(|(rule, _)| *rule)
        .collect()
}
