# The help of the command line. An attribute has the id of an argument, and `.footer` follows the options.
# An argument without an attribute of its own uses that of `clihelp-shared`.

clihelp-root = Deixe um agente de código trabalhando por horas e volte para um resultado validado ou uma pergunta clara.
    .login_environment = Obtém o PATH e as variáveis não definidas do seu shell de login. Para iniciar pelo systemd ou cron
    .footer =
        Primeira vez? `longrun demo` é uma execução de treino que não precisa de conta.
        Uma execução é um objetivo e o trabalho do agente nele. Dentro de um projeto, use o nome curto em RUN, ou omita-o.
        `longrun help COMMAND` explica um comando e suas opções.

clihelp-default = {"["}padrão: { $value }]
clihelp-values = {"["}valores: { $values }]

clihelp-heading-usage = Uso
clihelp-heading-commands = Comandos
clihelp-heading-arguments = Argumentos
clihelp-heading-options = Opções
clihelp-heading-agent = Agente
clihelp-heading-schedule = Agendamento
clihelp-heading-caps = Limites
clihelp-heading-protections = Proteções
clihelp-heading-workspace = Workspace

clihelp-group-main = Do objetivo ao commit
clihelp-group-goals = Melhorar um objetivo
clihelp-group-control = Controlar uma execução
clihelp-group-results = Examinar o resultado
clihelp-group-history = Voltar atrás e limpar
clihelp-group-scale = Filas, issue trackers e outras máquinas
clihelp-group-alerts = Alertas
clihelp-group-sessions = Sessões e custos dos agentes
clihelp-group-interactive = Trabalhar no terminal do próprio agente
clihelp-group-setup = Configuração

clihelp-shared =
    .help = Mostra esta ajuda
    .version = Mostra a versão
    .json = Imprime o resultado como um único valor JSON
    .run = Nome curto ou diretório da execução. Dentro de um projeto, pode ser omitido
    .yes = Não pede confirmação
    .task = Número ou id da tarefa
    .id = Número da aprovação, exibido por `longrun gates`
    .note = Uma mensagem para o agente
    .resume = Reinicia a execução em segundo plano, se ela terminou à espera desta resposta
    .lang = Idioma: en, pt ou es. O padrão é o de `longrun settings`
    .agent = O agente que faz o trabalho
    .agent_command = Usa um comando de shell como agente. Ele roda no projeto e lê o prompt da entrada padrão
    .agent_acp = Usa um agente do Agent Client Protocol, iniciado por este comando de shell
    .model = O modelo do agente
    .reviewer = Um segundo agente que revisa o trabalho após cada ciclo. `none` o remove
    .reviewer_command = Usa um comando de shell como revisor. Ele imprime a revisão em JSON
    .reviewer_acp = Usa um agente do Agent Client Protocol como revisor
    .api_key = Paga com uma chave de API, mesmo que o agente tenha uma assinatura
    .extra_usage = Ao esgotar a cota de uso, continua com uso extra pago ou créditos em vez de esperar a renovação
    .keep_conversation = Mantém a mesma sessão até o contexto encher, em vez de abrir uma nova a cada ciclo
    .every = Pausa entre os ciclos, como 20m
    .start_at = Quando iniciar: 23:00, "2027-01-09 23:00", uma espera como 2h, `reset` (quando a cota de uso renovar) ou `now`
    .fallback_agent = O agente que assume enquanto o primeiro está sem cota de uso. `none` o remove
    .max_cycles = Máximo de ciclos, contando os de inícios anteriores. Um ciclo é um prompt seguido das verificações
    .cycle_timeout = Timeout de um ciclo, como 90s ou 30m
    .check_timeout = Timeout de uma verificação
    .mutation_time = Tempo do teste de mutação sobre os testes que o agente escreveu, ou `off`
    .max_time = Tempo total máximo, como 8h. Espera e suspensão do sistema não contam
    .stop_by = Para neste horário local, como 07:00
    .max_tokens = Máximo de tokens, somando entrada, cache e saída
    .max_usd = Custo máximo em dólares, a preços de API. Com assinatura, o custo só é limitado se você definir este valor
    .quota_reserve = Porcentagem da cota de uso da assinatura a deixar livre
    .max_memory = Memória máxima de todos os processos de um ciclo ou verificação, como 2G
    .stall = Para após este número de ciclos seguidos sem progresso
    .allow_level = Aceita um objetivo deste nível ou acima. O mínimo normal é 3 (veja `longrun score`)
    .no_sandbox = Roda o agente sem sandbox
    .network = Permite que os comandos no sandbox usem a rede
    .in_place = Trabalha no seu checkout, e não em uma cópia do projeto
    .on_done = Ao concluir: faz commit na sua branch, cria uma branch, abre um pull request ou espera a sua revisão
    .worktree = O mesmo que --on-done branch
    .host = Roda em uma máquina de `longrun host`, ou nesta com `local`
    .send_ignored = Envia também ao host este arquivo ou diretório ignorado pelo git. Pode ser repetido
    .parallel = Quantas issues de `task import` processar ao mesmo tempo, cada uma no seu workspace

clihelp-command-help = Mostra a ajuda de um comando

clihelp-command-new = Cria uma execução: descreva o objetivo ou informe um relato de bug ou uma issue
    .project = Diretório do projeto
    .slug = Nome curto da execução, como csv-import. Em um terminal, pode ser omitido
    .lang = Idioma dos arquivos da execução: en, pt ou es. O padrão é o de `longrun settings`
    .blank = Não faz perguntas e cria um goal.md para você preencher
    .bug = Cria um objetivo para corrigir o bug relatado em FILE. `-` é a entrada padrão
    .issue = Cria um objetivo a partir de uma issue. Antes, adicione o issue tracker com `longrun forge add`
    .test_command = Comando que roda os testes, para --bug ou --issue. Por padrão é detectado; se não for, o terminal pergunta

clihelp-command-score = Dá ao objetivo um nível de 0 a 4, pela dificuldade de burlá-lo, e diz como subir
    .path = Nome curto ou diretório da execução, ou um arquivo de objetivo. Dentro de um projeto, pode ser omitido
    .rehearse = Roda as verificações em uma cópia temporária e testa se algum atalho passa nelas
    .fix = Grava no objetivo a correção de cada problema encontrado no ensaio e ensaia de novo
    .add_locks = Antes, adiciona as proteções usuais: a suíte de testes, os testes originais e a configuração de testes congelada

clihelp-command-survey = Mostra os comandos de teste, build e lint de um projeto, sem rodá-los
    .project = Diretório do projeto

clihelp-command-draft = Pede ao agente que proponha critérios ou escreva testes que falham para um objetivo
    .agent = O agente a consultar. O padrão é o da execução
    .tests = Escreve testes que falham em uma cópia temporária, em vez de propor critérios
    .accept = Adiciona ao objetivo o resultado do último `longrun draft`
    .hold_out = Oculta do agente exatamente estes arquivos de teste, em vez dos marcados na proposta

clihelp-command-preview = Mostra as verificações, os limites, os arquivos congelados e as aprovações antes de iniciar
    .footer = Sai com 64 se `longrun run` fosse recusar o objetivo.

clihelp-command-run = Inicia ou retoma uma execução
    .no_wait = Sai com o código 4 em vez de esperar a sua resposta
    .detach = Roda em segundo plano
    .adopt = Continua esta sessão do Codex ou do Claude Code e autoriza o Longrun a enviar um prompt a ela a cada ciclo
    .footer =
        As opções prevalecem sobre loop.env, que prevalece sobre goal.md. Uma execução retomada mantém as opções.
        Códigos de saída: 0 concluída, 1 limite atingido, 2 sem progresso, 3 já em andamento, 4 precisa de você, 5 parada.

clihelp-command-status = Lista todas as execuções ou mostra o estado de uma
    .run = Nome curto ou diretório da execução. Sem ele, todas são listadas

clihelp-command-pause = Suspende o agente de uma execução

clihelp-command-resume = Continua uma execução pausada ou reinicia em segundo plano uma que terminou

clihelp-command-stop = Para uma execução e mantém o trabalho feito

clihelp-command-set = Altera os limites ou outras opções de uma execução, a partir do próximo ciclo

clihelp-command-note = Envia uma mensagem ao agente. Reabre uma execução concluída
    .text = A mensagem, entre aspas

clihelp-command-ask = Faz uma pergunta sobre a execução a outro agente, só de leitura
    .question = A pergunta, entre aspas

clihelp-command-gates = Lista as aprovações: decisões e perguntas que esperam por você

clihelp-command-approve = Concede uma aprovação pendente
    .always = Permite o mesmo comando até o fim da execução

clihelp-command-deny = Nega uma aprovação pendente

clihelp-command-answer = Responde a uma pergunta do agente, sem aprovar nada
    .text = A sua resposta, entre aspas

clihelp-command-task = Lista e altera a fila de tarefas de uma execução

clihelp-command-task-list = Mostra as tarefas, na ordem em que serão feitas

clihelp-command-task-add = Adiciona as tarefas abertas de uma lista simples, de um tasks.md do Spec Kit, Kiro ou OpenSpec, ou de um prd.json do ralph
    .list = As tarefas em texto, uma por linha
    .file = Lê a lista de um arquivo. Em um terminal, você confirma as tarefas antes
    .dry_run = Apenas mostra o que seria adicionado

clihelp-command-task-import = Adiciona as issues abertas que têm uma label. Cada uma ganha a sua execução e o seu pull request
    .label = A label que seleciona as issues
    .repository = dono/nome, a chave de um time do Linear ou a URL de um deles. O padrão é o remote git do projeto
    .keep_polling = Quando as issues acabarem, espera por novas em vez de terminar
    .poll_interval = Intervalo entre as consultas ao issue tracker, como 30s
    .claim_timeout = Por quanto tempo uma issue fica reservada para uma máquina que parou de responder, como 10m

clihelp-command-task-edit = Altera o título, os critérios ou as dependências de uma tarefa no seu editor
    .file = Lê o novo texto da tarefa de um arquivo

clihelp-command-task-remove = Exclui uma tarefa e o arquivo dela
    .run = Nome curto ou diretório da execução

clihelp-command-task-first = Move tarefas para o início da fila, na ordem informada
    .tasks = Números ou ids das tarefas

clihelp-command-task-open = Aceita uma tarefa proposta ou tenta de novo uma bloqueada

clihelp-command-lineup = Inicia várias execuções em sequência

clihelp-command-lineup-list = Mostra as execuções da sequência

clihelp-command-lineup-add = Adiciona uma execução ao fim da sequência

clihelp-command-lineup-remove = Remove uma execução da sequência

clihelp-command-lineup-hosts = Define os hosts da sequência. Cada execução inicia no primeiro que estiver livre
    .hosts = Nomes de `longrun host`. `local` é esta máquina

clihelp-command-lineup-run = Inicia a sequência
    .detach = Roda em segundo plano
    .hosts = Define os hosts antes, como `lineup hosts`. Pode ser repetido

clihelp-command-review = Mostra o que o revisor, um segundo agente, encontrou na execução
    .close = Fecha este problema, mesmo que o revisor o mantenha aberto

clihelp-command-settings = Mostra ou altera o idioma e as configurações de todas as execuções
    .lang = Idioma da janela, da linha de comando, dos alertas e dos relatórios
    .gate_hold = Quanto tempo o agente espera por uma aprovação antes de seguir com outro trabalho
    .agent_tasks = Quantas tarefas o agente pode adicionar a uma execução sem a sua aprovação
    .unsandboxed_checks = Se as verificações podem rodar o código do agente com todas as suas permissões, caso o sistema não tenha sandbox

clihelp-command-diff = Mostra as alterações que uma execução fez no projeto
    .paths = Mostra só estes arquivos e diretórios, relativos ao projeto
    .stat = Lista os arquivos, com o número de linhas adicionadas e removidas
    .color = Quando numerar e colorir as linhas. Caso contrário, a saída é um patch

clihelp-command-comment = Envia ao agente um comentário sobre uma linha do diff. Reabre uma execução concluída
    .location = O arquivo, relativo ao projeto, e a linha, como src/main.py:12
    .text = O comentário, entre aspas
    .removed = A execução removeu esta linha, e LINE é o número dela no arquivo antigo

clihelp-command-apply = Aplica as alterações de uma execução na sua branch, em um commit
    .include_uncommitted = Antes, faz commit dos seus arquivos de código e teste sem commit que a validação final usou
    .unproved = Aplica uma execução não concluída. A mensagem do commit diz que ela não foi validada
    .current_branch = Aplica na branch atual, mesmo que a execução tenha começado em outra
    .undo = Devolve a branch, o índice e os arquivos ao estado anterior ao último apply
    .footer = Códigos de saída: 0 aplicado, 4 não aplicado (o trabalho fica em uma branch). Após um rebase, os de `longrun run`.

clihelp-command-publish = Abre ou atualiza um pull request de uma execução concluída
    .status = Apenas mostra o último estado conhecido do pull request
    .unfollow = Deixa de acompanhar e corrigir o pull request, até o próximo `publish`
    .footer = Códigos de saída: 0 publicado, 4 não publicado (o servidor recusou ou está fora do ar, ou há uma aprovação pendente).

clihelp-command-forge = Adiciona, lista e remove issue trackers: GitHub, Gitea, Forgejo e Linear

clihelp-command-forge-list = Mostra os issue trackers adicionados, sem acessá-los

clihelp-command-forge-add = Adiciona um issue tracker ou troca o token dele
    .url = O servidor, como https://github.com, ou a URL de um repositório
    .kind = O tipo de servidor. Obrigatório se for self-hosted. Para o Forgejo, use gitea
    .prompt = Pede um token, ou o lê da entrada padrão, mesmo que já exista um
    .allow_http = Aceita uma URL http:// de outra máquina. O token é enviado sem criptografia
    .footer = O token vem de LONGRUN_FORGE_TOKEN, do chaveiro do sistema, do gh ou é digitado.

clihelp-command-forge-test = Verifica se um issue tracker aceita o token
    .url = URL do issue tracker

clihelp-command-forge-remove = Remove um issue tracker e apaga o token do chaveiro
    .url = URL do issue tracker

clihelp-command-seal = Lista os arquivos congelados, que o agente não pode alterar, ou descongela um
    .release = Deixa o agente alterar este caminho congelado, ou este caminho dentro de um diretório congelado
    .freeze = Congela de novo um caminho liberado com --release
    .now = Congela os arquivos e mede a baseline agora, aceitando os arquivos ignorados e os pacotes instalados como estão

clihelp-command-holdout = Adiciona ou lista verificações ocultas, que o agente nunca vê
    .files = Um diretório cujos arquivos são copiados para a cópia limpa do projeto durante a verificação
    .check = Um critério, como em goal.md: '`pytest hidden/` → 0 failed'
    .remove = Remove a verificação oculta com este id

clihelp-command-verify = Repete a validação final: as verificações em uma cópia limpa do projeto
    .footer = Códigos de saída: 0 a validação final passa, 1 ela falha.

clihelp-command-restore = Restaura a sua edição de um arquivo congelado, que o Longrun reverteu
    .paths = Os arquivos a restaurar, relativos ao projeto. O padrão são todos os da última reversão
    .from = Restaura a edição salva neste snapshot
    .list = Apenas lista as edições revertidas

clihelp-command-host = Adiciona, lista e remove hosts: outras máquinas que fazem execuções por SSH

clihelp-command-host-add = Adiciona um host e verifica se ele pode fazer execuções
    .name = Um nome para o host
    .destination = Qualquer destino que o `ssh` aceite. Use aspas se tiver opções
    .install = Instala esta versão do Longrun em ~/.local/bin no host se necessário, sem perguntar. Também --yes
    .footer =
        Exemplos:
          longrun host add box dev@box.example
          longrun host add lab '-p 2222 -J gateway dev@lab'

clihelp-command-host-list = Lista os hosts e se cada um está acessível

clihelp-command-host-check = Roda o diagnóstico de `longrun doctor` em um host
    .name = Nome do host

clihelp-command-host-install = Instala esta versão do Longrun em ~/.local/bin em um host
    .name = Nome do host

clihelp-command-host-remove = Remove um host da lista. Nada é apagado nele
    .name = Nome do host

clihelp-command-watch = Monitora todas as execuções e envia um alerta quando alguma precisa de você
    .once = Imprime os problemas atuais, envia os alertas pendentes e sai
    .root = Procura execuções também nos projetos deste diretório. Com --once, imprime só os problemas delas
    .until_answered = Sai quando nenhuma mensagem do Telegram estiver esperando resposta

clihelp-command-alerts = Lista os alertas ou age sobre um deles
    .limit = Quantos alertas recentes mostrar, além dos abertos

clihelp-command-alerts-resume = Retoma a execução a que o alerta se refere
    .id = Número do alerta

clihelp-command-alerts-restore = Restaura a edição revertida citada no alerta e congela a nova versão
    .id = Número do alerta

clihelp-command-alerts-dismiss = Descarta um alerta, sem alterar a execução
    .id = Número do alerta

clihelp-command-alerts-settings = Mostra ou altera os diretórios monitorados e as notificações do desktop
    .desktop = Mostra os alertas como notificações do desktop
    .add_root = Sempre procura execuções nos projetos deste diretório
    .remove_root = Deixa de procurar execuções neste diretório

clihelp-command-channel = Envia alertas para o Telegram, o ntfy, um webhook ou um comando seu

clihelp-command-channel-list = Mostra os canais e os que estão com falha

clihelp-command-channel-telegram = Conecta um bot do Telegram. O token vem de LONGRUN_TELEGRAM_TOKEN, da entrada padrão ou é digitado
    .server = URL do seu próprio servidor da Bot API

clihelp-command-channel-ntfy = Envia para um tópico do ntfy. A URL vem de LONGRUN_NTFY_TOKEN, da entrada padrão ou é digitada

clihelp-command-channel-webhook = Faz POST de JSON para uma URL, que vem de LONGRUN_WEBHOOK_TOKEN, da entrada padrão ou é digitada

clihelp-command-channel-command = Roda um comando bash a cada alerta
    .command = O comando. Ele recebe LONGRUN_ALERT_TITLE, LONGRUN_ALERT_BODY, LONGRUN_ALERT_KIND e LONGRUN_ALERT_RUN

clihelp-command-channel-test = Envia uma mensagem de teste por um canal
    .kind = O canal

clihelp-command-channel-remove = Remove um canal e apaga o segredo dele do chaveiro
    .kind = O canal

clihelp-command-report = Mostra o que a execução alcançou, o que falta, quanto custou e o próximo passo
    .html = Grava também o relatório, com os gráficos, em um único arquivo HTML

clihelp-command-history = Lista os ciclos de uma execução ou mostra o diff de um deles
    .cycle = Mostra o diff do ciclo com este número
    .paths = Mostra só estes arquivos e diretórios, relativos ao projeto

clihelp-command-rewind = Desfaz o que a execução alterou depois de um ciclo e mantém as suas alterações
    .run = Nome curto ou diretório da execução
    .cycle = O ciclo ao qual voltar. 0 é o início
    .dry_run = Apenas lista o que mudaria
    .undo = Desfaz o último rewind. Repita para desfazer os anteriores

clihelp-command-fork = Cria uma nova execução a partir dos arquivos de um ciclo
    .cycle = O ciclo de partida. 0 é o início

clihelp-command-snapshot = Lista as cópias salvas dos arquivos de uma execução ou imprime um arquivo de uma delas
    .snapshot = Lista os arquivos do snapshot com este nome ou id
    .path = Imprime este arquivo, relativo ao projeto

clihelp-command-remove = Exclui os snapshots, os logs e o histórico de uma execução. Os commits e o diretório ficam
    .runs = Nomes curtos ou diretórios das execuções
    .older_than = Remove todas as execuções concluídas há pelo menos este número de dias
    .force = Remove a execução mesmo que o trabalho dela não possa ser salvo antes

clihelp-command-demo = Mostra uma execução de treino em um projeto de exemplo. Não precisa de conta
    .yes = Aprova a pergunta do agente e aplica o resultado, sem perguntar

clihelp-command-measure = Conta os tokens, as chamadas ao modelo e o custo nos logs dos agentes
    .paths = Arquivos de log ou diretórios com logs. O padrão são todos os seus logs
    .per_turn = Mostra também o tamanho do contexto e o uso de cache de cada chamada ao modelo
    .by = Agrupa o custo, em vez de listar as sessões

clihelp-command-prices = Mostra o preço de cada modelo e onde substituí-lo
    .model = Mostra só o preço deste modelo
    .license = Imprime a licença da tabela de preços incluída

clihelp-command-recall = Pesquisa nas suas sessões anteriores com todos os agentes
    .terms = Palavras que devem aparecer. Use aspas em uma frase, * no fim de um prefixo e -- antes de uma palavra que começa com -
    .project = Pesquisa só neste projeto, pelo caminho ou nome do diretório
    .agent = Pesquisa só este agente: codex, claude, gemini, opencode ou copilot
    .role = Pesquisa só este papel: user, assistant ou tool
    .since = Pesquisa a partir desta data, como 2026-03-01, ou no último período, como 7d
    .until = Pesquisa até esta data, inclusive
    .limit = Quantas mensagens mostrar
    .no_refresh = Não indexa as mensagens novas antes

clihelp-command-index = Atualiza o índice de pesquisa de `longrun recall`
    .rebuild = Reconstrói o índice. O texto dos logs apagados é mantido

clihelp-command-sessions = Lista sessões, lê uma ou exclui algumas do índice de pesquisa
    .project = Lista só este projeto, pelo caminho ou nome do diretório
    .limit = Quantas sessões listar

clihelp-command-sessions-show = Imprime uma sessão e o comando que a retoma
    .session = O início do id da sessão, ou o arquivo de log

clihelp-command-sessions-forget = Apaga uma sessão do índice e não a indexa mais. O log não é alterado
    .session = O início do id da sessão, ou o arquivo de log
    .yes = Não pergunta, mesmo que o índice tenha a única cópia do texto

clihelp-command-sessions-remember = Desfaz `forget`
    .session = Id da sessão, exibido por `longrun sessions hidden`

clihelp-command-sessions-exclude = Apaga um projeto do índice e não o indexa mais. Os logs não são alterados
    .project = Caminho do projeto
    .yes = Não pergunta, mesmo que o índice tenha a única cópia de parte do texto

clihelp-command-sessions-include = Desfaz `exclude`
    .project = Caminho do projeto

clihelp-command-sessions-hidden = Lista os projetos e as sessões excluídos do índice

clihelp-command-archive = Mostra o espaço em disco das sessões, compacta as antigas ou restaura uma
    .days = Uma sessão é antiga se não muda há este número de dias
    .apply = Compacta as sessões antigas e limpa o claude-mem, se instalado. Sem isto, nada muda
    .restore = Restaura uma sessão, pelo arquivo compactado, pelo caminho original ou pelo id
    .list = Lista as sessões antigas e as arquivadas
    .skip_claude_mem = Não analisa nem limpa o claude-mem

clihelp-command-mcp = Oferece a pesquisa de sessões e o estado das execuções a um agente, como servidor MCP
    .all_projects = Deixa o agente pesquisar em todos os projetos, não só naquele em que trabalha

clihelp-command-doctor = Verifica se o git, os agentes, o sandbox e as notificações funcionam nesta máquina
    .recover_ledger = Substitui um banco de execuções corrompido pelo backup automático. O arquivo corrompido é mantido

clihelp-command-quota = Mostra a última cota de uso conhecida de cada agente e quando ela renova

clihelp-command-key = Lista, guarda ou remove as chaves de API dos agentes no chaveiro

clihelp-command-key-set = Guarda uma chave, digitada sem eco ou lida da entrada padrão
    .agent = O agente que usa a chave

clihelp-command-key-remove = Remove uma chave guardada
    .agent = O agente que usa a chave

clihelp-command-goal-text = Imprime o texto de `/goal` que inicia uma execução no terminal do agente

clihelp-command-follow = Acompanha uma execução iniciada com `/goal` e faz a validação final quando o agente termina
    .now = Faz a validação final agora, sem esperar o agente. Sai com 1 se ela falhar

clihelp-command-setup = Adiciona os hooks, as regras e os comandos do Longrun ao Codex e ao Claude Code
    .undo = Remove tudo o que `setup` adicionou
    .mcp = Deixa também os agentes pesquisarem sessões anteriores, por `longrun mcp`
    .agent = Configura só este agente
    .dry_run = Apenas mostra o que mudaria

clihelp-command-hook = Responde ao hook de um agente. Os agentes o chamam, com o payload na entrada padrão

clihelp-command-completions = Imprime o script de autocompletar de um shell
    .shell = O shell
