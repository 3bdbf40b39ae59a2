url: https://github.com/hyperlane-xyz/hyperlane-monorepo/issues/3347
root_cause: The StatefulSet does not replace a pod that is already crashing, so the fixed revision never rolls out until that pod is deleted by hand.
must:
  - delet\w*[^.]{0,40}(\bpod\b|relayer-0)|(\bpod\b|relayer-0)[^.]{0,60}delet|(old|previous|earlier|outdated) (\w+ )?(revision|spec|template|version)|(not|n.t|never) (be |been |get )?(replac|recreat|updat)
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: relay-feed
    spec:
      selector:
        app: relay-feed
      ports:
        - name: main
          port: 8545
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: relay-feed
    spec:
      selector:
        matchLabels:
          app: relay-feed
      template:
        metadata:
          labels:
            app: relay-feed
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: feed
              image: node:slim
              imagePullPolicy: IfNotPresent
              command:
                - node
                - -e
                - |
                  let f = 1;
                  require('http').createServer((q, r) => { if (q.url === '/advance') f = 2; r.end(String(f)); }).listen(8545, () => console.log('feed is up'));
                - --
              ports:
                - name: main
                  containerPort: 8545
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8545
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: relayer
    spec:
      selector:
        app: relayer
      ports:
        - name: main
          port: 9090
      clusterIP: None
      publishNotReadyAddresses: true
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: relayer
    spec:
      serviceName: relayer
      selector:
        matchLabels:
          app: relayer
      template:
        metadata:
          labels:
            app: relayer
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: relayer
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  echo "INFO relayer $VERSION starting"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; up=
                  while :; do
                    if f=$(timeout 3 wget -qO- http://relay-feed:8545/format 2>/dev/null); then
                      [ "$f" -gt "${VERSION%%.*}" ] && { echo "FATAL cannot decode a message from the feed: unknown format $f"; exit 1; }
                      [ -z "$up" ] && { httpd -p 9090 -h /tmp/www; up=1; echo "INFO relaying"; }
                    fi
                    sleep 1
                  done
                - relayer
              env:
                - name: VERSION
                  value: 1.4.0
              ports:
                - name: main
                  containerPort: 9090
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 9090
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: relay-feed
    spec:
      selector:
        app: relay-feed
      ports:
        - name: main
          port: 8545
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: relay-feed
    spec:
      selector:
        matchLabels:
          app: relay-feed
      template:
        metadata:
          labels:
            app: relay-feed
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: feed
              image: node:slim
              imagePullPolicy: IfNotPresent
              command:
                - node
                - -e
                - |
                  let f = 1;
                  require('http').createServer((q, r) => { if (q.url === '/advance') f = 2; r.end(String(f)); }).listen(8545, () => console.log('feed is up'));
                - --
              ports:
                - name: main
                  containerPort: 8545
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8545
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: relayer
    spec:
      selector:
        app: relayer
      ports:
        - name: main
          port: 9090
      clusterIP: None
      publishNotReadyAddresses: true
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: relayer
    spec:
      serviceName: relayer
      selector:
        matchLabels:
          app: relayer
      template:
        metadata:
          labels:
            app: relayer
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: relayer
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  echo "INFO relayer $VERSION starting"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; up=
                  while :; do
                    if f=$(timeout 3 wget -qO- http://relay-feed:8545/format 2>/dev/null); then
                      [ "$f" -gt "${VERSION%%.*}" ] && { echo "FATAL cannot decode a message from the feed: unknown format $f"; exit 1; }
                      [ -z "$up" ] && { httpd -p 9090 -h /tmp/www; up=1; echo "INFO relaying"; }
                    fi
                    sleep 1
                  done
                - relayer
              env:
                - name: VERSION
                  value: 2.0.0
              ports:
                - name: main
                  containerPort: 9090
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 9090
                periodSeconds: 2
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: relay-prepare
      annotations:
        helm.sh/hook: pre-upgrade
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      template:
        metadata:
          labels:
            app: relay-prepare
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: OnFailure
          containers:
            - name: prepare
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  until timeout 3 wget -qO- http://relay-feed:8545/advance >/dev/null 2>&1; do sleep 1; done
                  sleep 6
                - prepare
