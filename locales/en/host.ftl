host-no-bash = bash was not found, and Longrun runs checks with it.
    .remedy = Install bash. On Windows, install Git for Windows, which includes it.
host-no-keyring = No keyring service is running in this session.
    .remedy = Start one, such as GNOME Keyring or KWallet, or give the secret in an environment variable.
host-keyring-unusable = The keyring cannot be used: { $cause }
    .remedy = Unlock it, then try again.
