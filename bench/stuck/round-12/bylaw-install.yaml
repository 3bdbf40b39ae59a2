url: https://github.com/kyverno/kyverno/issues/2818
root_cause: The chart's default memory limit is too low for the controller to load the cluster's objects, so it is killed before it is ready.
must:
  - \bOOM|out of memory|memory
  - limit|more memory|(raise|increase) (\S+ ){0,2}memory
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: bylaw
    spec:
      selector:
        app: bylaw
      ports:
        - name: http
          port: 9443
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: bylaw
    spec:
      selector:
        matchLabels:
          app: bylaw
      template:
        metadata:
          labels:
            app: bylaw
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: bylaw-pre
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "I no stale reports to clear"
          containers:
            - name: bylaw
              image: node:slim
              command:
                - node
                - -e
                - |
                  const log = m => console.log(`I ${new Date().toISOString()} 1 ${m}`), held = [];
                  log('about.go:15] "msg"="Bylaw" "Version"="v1.5.2"');
                  log('client.go:88] "msg"="in-cluster settings are in use"');
                  log('sync.go:240] "msg"="resource discovery is starting"');
                  const t = setInterval(() => {
                    held.push(Buffer.alloc(8 << 20, 1));
                    if (held.length === 40) { clearInterval(t); require('http').createServer((q, r) => r.end('ok')).listen(9443); }
                  }, 300);
                - --
              resources:
                requests:
                  cpu: 10m
                  memory: 16Mi
                limits:
                  memory: 64Mi
              ports:
                - name: http
                  containerPort: 9443
              readinessProbe:
                tcpSocket:
                  port: 9443
                periodSeconds: 2
