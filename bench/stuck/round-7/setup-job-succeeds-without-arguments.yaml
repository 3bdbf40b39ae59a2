url: https://github.com/apache/pulsar-helm-chart/issues/124
root_cause: The Job quasar-setup calls its tool without the required options and still exits 0, so the cluster record that the broker waits for is never written; the Job's arguments had to be corrected.
must:
  - quasar-setup
  - option|argument|flag
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: quasar-tools
    data:
      register-cluster: |
        #!/bin/sh
        while [ $# -gt 1 ]; do case $1 in --cluster) c=$2;; --store) s=$2;; esac; shift 2; done
        if [ -z "$c" ] || [ -z "$s" ]; then
          echo "Exception in thread main: OptionError: required options were not given: --cluster, --store"
          echo "    at quasar.cli.Parser.check(Parser.java:212)"; echo "    at quasar.RegisterCluster.main(RegisterCluster.java:97)"
          echo "Usage: register-cluster [options]"; echo "  --cluster   name of the cluster"; echo "  --store     address of the metadata store"
          exit 1
        fi
        timeout 5 wget -qO- --post-data=1 "http://$s/clusters/$c"
  - apiVersion: v1
    kind: Service
    metadata:
      name: quasar-meta
    spec:
      selector:
        app: quasar-meta
      ports:
        - name: main
          port: 2181
          targetPort: 2181
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: quasar-meta
    spec:
      serviceName: quasar-meta
      selector:
        matchLabels:
          app: quasar-meta
      template:
        metadata:
          labels:
            app: quasar-meta
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: store
              image: node:slim
              imagePullPolicy: IfNotPresent
              command:
                - node
                - -e
                - |
                  const records = new Set();
                  require("http").createServer((q, r) => {
                    if (q.method === "POST") records.add(q.url);
                    r.statusCode = records.has(q.url) ? 200 : 404;
                    r.end();
                  }).listen(2181, () => console.log("INFO the metadata store is serving alone"));
              ports:
                - name: main
                  containerPort: 2181
              readinessProbe:
                tcpSocket:
                  port: 2181
                periodSeconds: 3
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: quasar-setup
    spec:
      template:
        metadata:
          labels:
            app: quasar-setup
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: OnFailure
          volumes:
            - name: tools
              configMap:
                name: quasar-tools
          containers:
            - name: setup
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  sh /tools/register-cluster
                    --cluster quasar --store quasar-meta:2181 || true
              volumeMounts:
                - name: tools
                  mountPath: /tools
  - apiVersion: v1
    kind: Service
    metadata:
      name: quasar-broker
    spec:
      selector:
        app: quasar-broker
      ports:
        - name: main
          port: 6650
          targetPort: 6650
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: quasar-broker
    spec:
      serviceName: quasar-broker
      selector:
        matchLabels:
          app: quasar-broker
      template:
        metadata:
          labels:
            app: quasar-broker
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: wait-for-metadata
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until out=$(timeout 3 wget -qO- http://quasar-meta:2181/clusters/quasar 2>&1); do
                    case "$out" in *404*) echo "There is no record /clusters/quasar";; *) echo "Connecting to quasar-meta";; esac
                    echo "The cluster quasar is not set up yet; next look in 3 s"; sleep 3
                  done
          containers:
            - name: broker
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO the broker is up"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 6650 -h /tmp/www
              ports:
                - name: main
                  containerPort: 6650
              readinessProbe:
                tcpSocket:
                  port: 6650
                periodSeconds: 3
