# Whether /readyz answers.
healthy: true
kubeconfig: ''
