## Connections

remote-no-ssh = O ssh não foi encontrado. O Longrun precisa dele para se conectar a um host.
    .remedy = Instale o cliente OpenSSH.
remote-invalid-destination = “{ $destination }” não é um destino SSH.
    .remedy = Informe o que você digitaria depois de `ssh`, como `dev@box.example`.
remote-ssh-failed = O ssh não conseguiu se conectar: { $output }
    .remedy = Confira o destino, e se o `ssh` entra com uma chave e sem fazer perguntas.
remote-unverified-key = A chave do host é desconhecida ou mudou: { $output }
    .remedy = Execute `ssh { $destination }` em um terminal e verifique a chave ali.
remote-not-installed = O Longrun não está instalado no host, ou é antigo demais para receber execuções.
    .remedy = Instale esta versão lá com `longrun host install NAME`.
    .window-remedy = Instale esta versão lá em Configurações → Hosts.
remote-other-version = O host tem o Longrun { $version }, e esta máquina tem o { $expected }.
    .remedy = { remote-not-installed.remedy }
    .window-remedy = { remote-not-installed.window-remedy }
remote-other-platform = O host roda { $platform }, então o binário do Longrun desta máquina não funciona lá.
    .remedy = Compile lá a mesma versão do Longrun com `cargo build --release -p longrun` e copie-a para `~/.local/bin/longrun`.
remote-install-failed = Não foi possível instalar o Longrun no host: { $output }
    .remedy = Compile lá a mesma versão com `cargo build --release -p longrun` e copie-a para `~/.local/bin/longrun`.
remote-connection-lost = A conexão SSH caiu.
    .remedy = Confira a rede e se o host está ligado e tente de novo.
remote-timed-out = O host não respondeu a tempo.
    .remedy = { remote-connection-lost.remedy }
remote-not-delivered = A solicitação não foi entregue a { $host }. { $cause }
    .remedy = Tente de novo quando o host estiver acessível. Enquanto isso, as execuções dele continuam.
remote-not-confirmed = { $host } não confirmou a solicitação, que pode ou não ter tido efeito. { $cause }
    .remedy = Confira a execução quando o host estiver acessível. Uma aprovação que continuar pendente não foi respondida.
remote-invalid-response = { $host } enviou uma resposta inválida: { $cause }
    .remedy = Confira se o host tem a mesma versão do Longrun que esta máquina.
remote-invalid-key = A requisição tem uma chave de execução ou um nome de arquivo inválido: “{ $key }”.
    .remedy = Instale a mesma versão do Longrun nas duas máquinas.
remote-reconnecting = { $host } está inacessível. A execução continua lá, e o Longrun segue tentando reconectar.

## Hosts

remote-invalid-name = “{ $name }” não é um nome de host válido.
    .remedy = Use até 40 letras, dígitos, pontos, hifens e sublinhados. `local` é reservado para esta máquina.
remote-unknown-host = Não há host chamado { $name }.
    .remedy = Adicione-o com `longrun host add NAME DESTINATION`.
    .window-remedy = Adicione-o em Configurações → Hosts.
remote-host-has-runs = { $name } tem { $count ->
        [one] uma execução enviada
       *[other] { $count } execuções enviadas
    } desta máquina.
    .remedy = Remova essas execuções primeiro, o que salva o trabalho delas em um branch.
remote-program-title = Longrun
remote-platform-title = Plataforma
remote-installed = Versão { $version }

## Runs

remote-started-elsewhere = A execução começou em { $host } e não pode mudar de máquina.
    .remedy = Continue-a lá, ou crie uma nova execução.
remote-in-place = Uma execução em um host não pode trabalhar direto nos seus arquivos nem continuar uma sessão sua.
    .remedy = Deixe a execução usar um workspace próprio ou rode-a nesta máquina.
remote-no-pull-request = Uma execução em um host não pode abrir um pull request.
    .remedy = Receba o resultado em um branch e faça você o push dele.
remote-invalid-ignored-path = { $path } não é um arquivo nem um diretório dentro do projeto.
    .remedy = Informe um caminho existente, relativo ao diretório do projeto.
remote-unsupported = Esta ação não está disponível para uma execução em { $host }.
    .remedy = Conecte-se ao host por ssh e faça isso lá.
remote-run-is-live = A execução já está em andamento em { $host }.
    .remedy = Pare-a antes ou espere que termine.
remote-run-removed = A execução não existe mais em { $host }.
    .remedy = Remova-a também nesta máquina e crie uma nova execução.
remote-unsafe-path = O resultado do host tem um arquivo com caminho inseguro: { $path }. Nada foi gravado.
    .remedy = Examine as alterações da execução no host.
remote-proved-on = A validação final foi feita no host { $host } e não foi repetida na máquina que aplicou o resultado.
remote-tray-unreachable = { $title } · inacessível · { $state }

## The window

remote-hosts = Hosts
remote-hosts-hint = Um host é outra máquina que faz as suas execuções, por SSH. A execução continua lá enquanto esta máquina está suspensa.
remote-no-hosts = Ainda não há hosts.
remote-add = Adicionar um host
remote-name = Nome
remote-destination = Destino SSH
remote-destination-hint = O que você digitaria depois de ssh. Valem a sua configuração de SSH, o ssh-agent e os jump hosts.
remote-check = Verificar
remote-install = Instalar o Longrun em { $name }
remote-install-hint = Copia esta versão para ~/.local/bin/longrun no host. Nenhuma credencial é copiada.
remote-reachable = Acessível
remote-unreachable = Inacessível
remote-badge-unreachable = { $name }, inacessível
remote-last-known = { $name } está inacessível. Este é o último estado conhecido, de { $time }.
remote-never-seen = { $name } está inacessível.
remote-run-on = Executar em
remote-this-machine = Esta máquina
remote-run-on-hint = O projeto é enviado com o seu trabalho sem commit. O agente usa a conta conectada no host.
remote-ignored-paths = Arquivos ignorados a enviar
remote-ignored-paths-hint = Um caminho por linha, relativo ao projeto. Nenhum outro arquivo ignorado é enviado.
remote-lineup-hosts = Iniciar cada execução na primeira destas máquinas que estiver livre:
