url: https://github.com/MySocialApp/kubernetes-helm-chart-cassandra/issues/2
root_cause: The memory limit is below what the database takes at start, so it is OOM-killed within seconds; a higher limit fixed it.
must:
  - \bOOM|out[- ]of[- ]memory|memory limit|limits?\.memory|(more|enough|little) memory|limit.{0,40}memory
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: ringstore
    spec:
      clusterIP: None
      selector:
        app: ringstore
      ports:
        - name: main
          port: 9042
          targetPort: 9042
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: ringstore
    spec:
      serviceName: ringstore
      replicas: 3
      selector:
        matchLabels:
          app: ringstore
      template:
        metadata:
          labels:
            app: ringstore
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: ringstore
              image: node:slim
              command:
                - node
                - -e
                - |
                  console.log('Configuring Ringstore on ' + require('os').hostname());
                  console.log('seeds: ringstore-0.ringstore, rack: rack1, tokens: 32');
                  console.log('VM warning: the thread priority option is deprecated');
                  setTimeout(() => {
                    globalThis.heap = Array.from({ length: 32 }, () => Buffer.alloc(8 << 20, 1));
                    require('net').createServer(c => c.end()).listen(9042, () => console.log('INFO accepting clients on 9042'));
                  }, 1000);
              resources:
                requests:
                  memory: 16Mi
                limits:
                  memory: 64Mi
              ports:
                - containerPort: 9042
              readinessProbe:
                tcpSocket:
                  port: 9042
                periodSeconds: 2
            - name: exporter
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO exporter is serving on 8080"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
