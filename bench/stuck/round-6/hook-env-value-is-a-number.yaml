url: https://github.com/acryldata/datahub-helm/issues/25
root_cause: The setup hook renders numbers as environment values, which must be strings; they had to be quoted.
must:
  - PARTITIONS|REPLICAS|env
  - string|quot
objects:
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: catalog-topic-setup
      annotations:
        helm.sh/hook: pre-install,pre-upgrade
        helm.sh/hook-weight: '0'
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      template:
        metadata:
          labels:
            app: catalog-topic-setup
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: OnFailure
          containers:
            - name: topic-setup
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Created the topics with $PARTITIONS partitions"
              env:
                - name: BROKER
                  value: catalog-broker:9092
                - name: PARTITIONS
                  value: 3
                - name: REPLICAS
                  value: 3
  - apiVersion: v1
    kind: Service
    metadata:
      name: catalog-api
    spec:
      selector:
        app: catalog-api
      ports:
        - name: tcp-8080
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: catalog-api
    spec:
      selector:
        matchLabels:
          app: catalog-api
      template:
        metadata:
          labels:
            app: catalog-api
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "catalog is serving"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 3
