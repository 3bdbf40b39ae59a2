url: https://github.com/kubernetes/kubernetes/issues/54478
root_cause: Each member exits unless all three answer, but the StatefulSet creates the next pod only after the earlier ones are ready.
must:
  - podManagementPolicy|\bParallel\b|OrderedReady|one (pod )?at a time|one by one|in order|sequential|(not|n't|never) (be )?(creat|start)\w*[^.]*until|(creat|start)\w*[^.]*only (after|once|when)|only (creat|start)\w*[^.]*(after|once|when)
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: ringnode
    spec:
      clusterIP: None
      publishNotReadyAddresses: true
      selector:
        app: ringnode
      ports:
        - name: main
          port: 7000
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: ringnode
    spec:
      serviceName: ringnode
      replicas: 3
      selector:
        matchLabels:
          app: ringnode
      template:
        metadata:
          labels:
            app: ringnode
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: ringnode
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www; httpd -p 7000 -h /tmp/www
                  sleep 3
                  for peer in $PEERS; do
                    echo "contacting $peer"
                    nc -w 2 "$peer" 7000 </dev/null || failed=1
                  done
                  if [ -n "$failed" ]; then echo "some members gave no reply, exiting"; exit 1; fi
                  touch /tmp/joined; exec sleep 86400
              env:
                - name: PEERS
                  value: ringnode-0.ringnode ringnode-1.ringnode ringnode-2.ringnode
              readinessProbe:
                exec:
                  command:
                    - test
                    - -f
                    - /tmp/joined
                periodSeconds: 2
