url: https://github.com/apache/pulsar-helm-chart/issues/257
root_cause: A monitoring object has a fixed name, which another release in the namespace already owns; its name had to include the release's.
must:
  - quasar-broker-monitor
  - test-1|another release|other release|different release
setup:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: quasar-broker-monitor
      labels:
        app.kubernetes.io/managed-by: Helm
      annotations:
        meta.helm.sh/release-name: test-1
        meta.helm.sh/release-namespace: '@NS@'
    data:
      scrape.yaml: |
        port: main
        interval: 10s
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: quasar-broker-monitor
    data:
      scrape.yaml: |
        port: main
        interval: 10s
  - apiVersion: v1
    kind: Service
    metadata:
      name: test-2-quasar-broker
    spec:
      selector:
        app: test-2-quasar-broker
      ports:
        - name: main
          port: 6650
          targetPort: 6650
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: test-2-quasar-broker
    spec:
      serviceName: test-2-quasar-broker
      replicas: 1
      selector:
        matchLabels:
          app: test-2-quasar-broker
      template:
        metadata:
          labels:
            app: test-2-quasar-broker
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: broker
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO the broker is ready"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 6650 -h /tmp/www
              ports:
                - name: main
                  containerPort: 6650
              readinessProbe:
                tcpSocket:
                  port: 6650
                periodSeconds: 2
