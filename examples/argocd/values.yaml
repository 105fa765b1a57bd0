repoServer:
  replicas: 2
  resources:
    requests:
      cpu: 250m
      memory: 256Mi
