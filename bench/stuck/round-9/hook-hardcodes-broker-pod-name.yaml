url: https://github.com/redpanda-data/helm-charts/pull/141
root_cause: The hook builds its API address from the chart's name (brook-0) while the pods are named after the release (orders-0); the address had to use the release's name.
must:
  - brook-0
  - orders-0|StatefulSet\W+orders
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: orders
    spec:
      clusterIP: None
      selector:
        app: orders
      ports:
        - name: main
          port: 9644
          targetPort: 9644
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: orders
    spec:
      serviceName: orders
      replicas: 1
      selector:
        matchLabels:
          app: orders
      template:
        metadata:
          labels:
            app: orders
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: broker
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO admin API on 0.0.0.0:9644"; echo "INFO the broker has started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 9644 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9644
              readinessProbe:
                tcpSocket:
                  port: 9644
                periodSeconds: 2
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: orders-configure
      annotations:
        helm.sh/hook: post-install,post-upgrade
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      backoffLimit: 2
      template:
        metadata:
          labels:
            job: orders-configure
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
            - name: configure
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "importing the cluster settings"
                  if ! nc -w 2 "${API_URLS%:*}" "${API_URLS#*:}" </dev/null 2>/dev/null; then
                    echo "the settings could not be read: GET http://$API_URLS/v1/settings: lookup ${API_URLS%:*}: no such host"
                    exit 1
                  fi
                  echo "settings applied"
              env:
                - name: API_URLS
                  value: brook-0.orders.@NS@.svc.cluster.local:9644
