# certificates: issue a Secret for each Certificate, behind a webhook that listens late.
# kata: take a KataConfig through its stages.
role: certificates
