// Host names, as the service spells them in a run's options.

export const LOCAL_HOST_NAME = "local";

export const isRemoteHost = (name: string | null | undefined) => !!name && name !== LOCAL_HOST_NAME;
