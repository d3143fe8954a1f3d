sandbox-unavailable = As verificações executam o código do agente, e este sistema não tem sandbox para elas: { $cause }
    .remedy = No Linux, instale o bubblewrap e permita user namespaces. Para que as verificações rodem com todas as suas permissões, execute `longrun settings --unsandboxed-checks true`.
    .window-remedy = No Linux, instale o bubblewrap e permita user namespaces. Para que as verificações rodem com todas as suas permissões, permita isso nas Configurações.
sandbox-windows = As verificações executam o código do agente, e o Windows não tem sandbox para elas. O Codex é o único agente com sandbox própria no Windows.
    .remedy = Para ter uma sandbox completa, use o Longrun no WSL 2. Para que as verificações e os outros agentes rodem com todas as suas permissões, rode `longrun settings --unsandboxed-checks true`.
    .window-remedy = Para ter uma sandbox completa, use o Longrun no WSL 2. Para que as verificações e os outros agentes rodem com todas as suas permissões, permita verificações sem sandbox nas Configurações.
sandbox-setup-failed = A sandbox de uma verificação não iniciou: { $cause }
    .remedy = Confira os caminhos e as portas em "Acesso da sandbox" no objetivo e inicie a execução de novo.
sandbox-setup-offline = O comando de setup { $command } precisa da rede, que a sandbox bloqueia: { $output }
    .remedy = Adicione "Rede: sim" às restrições do objetivo ou remova o comando de setup se o projeto já funciona sem ele.
sandbox-accept-question = Permitir que as verificações executem o código de um agente com todas as suas permissões neste computador?
sandbox-accept = Permitir verificações sem sandbox
sandbox-accept-hint = Só vale se este sistema não tiver sandbox. As verificações passam a executar o código do agente com todas as suas permissões, e isso consta no comprovante da execução. No Windows, vale também para um agente sem sandbox.
sandbox-waived = Este sistema não tem sandbox para verificações. Como você aceitou, elas executam o código do agente com todas as suas permissões.
sandbox-grants = Fora da sandbox, as verificações podem acessar: { $grants }
sandbox-invalid-grant = "{ $text }" em "Acesso da sandbox" não é uma porta local, um caminho nem uma variável.
    .remedy = Escreva, por exemplo: Acesso da sandbox: porta 5432, `/run/postgresql`, `~/dados` (escrita), `$PGPASSWORD`
sandbox-privileged-port = A porta { $port } é menor que 1024 e não pode ser encaminhada para a sandbox.
    .remedy = Mova o serviço para uma porta mais alta, ou escreva "Rede: sim" no objetivo.
sandbox-needs =
    A sandbox bloqueou algo que { $ids } tentou usar. Nenhum token foi gasto.
    Para permitir, adicione estas linhas às restrições do objetivo. Para continuar sem isso, inicie a execução de novo.
    { $lines }
sandbox-doctor = Sandbox das verificações
