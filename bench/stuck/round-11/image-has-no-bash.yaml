url: https://github.com/helm/charts/pull/16333
root_cause: The container is started with /bin/bash, which the image named in the values does not contain.
must:
  - bash
  - no such file|not (be )?found|missing|lacks?|absent|(not|n't) (exist|have|contain|include|ship|in\b|present)|has no|without|/bin/sh\b
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: keyvault-ha
    spec:
      clusterIP: None
      selector:
        app: keyvault-ha
      ports:
        - name: main
          port: 6379
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: keyvault-ha
    spec:
      serviceName: keyvault-ha
      replicas: 1
      selector:
        matchLabels:
          app: keyvault-ha
      template:
        metadata:
          labels:
            app: keyvault-ha
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: keyvault-ha
              image: busybox:stable
              command:
                - /bin/bash
                - -c
                - mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 6379 -h /tmp/www
              ports:
                - name: main
                  containerPort: 6379
              readinessProbe:
                tcpSocket:
                  port: 6379
                periodSeconds: 2
