host-no-bash = O bash não foi encontrado, e o Longrun executa as verificações com ele.
    .remedy = Instale o bash. No Windows, instale o Git for Windows, que o inclui.
host-no-keyring = Não há um serviço de chaveiro (keyring) rodando nesta sessão.
    .remedy = Inicie um, como o GNOME Keyring ou o KWallet, ou informe o segredo em uma variável de ambiente.
host-keyring-unusable = Não é possível usar o chaveiro: { $cause }
    .remedy = Desbloqueie-o e tente de novo.
