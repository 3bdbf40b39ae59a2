url: https://github.com/helm/charts/issues/14136
root_cause: The chart mounts its plugin script's ConfigMap on /usr/local, which hides the runtime that the image keeps there; the mount had to move to another path.
must:
  - /usr/local
  - mount|hide|shadow|cover
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: lintel-plugins
    data:
      place-plugins.sh: |
        #!/bin/sh
        mkdir -p /tmp/extensions
        echo "No extra plugins were asked for"
  - apiVersion: v1
    kind: Service
    metadata:
      name: lintel
    spec:
      selector:
        app: lintel
      ports:
        - name: main
          port: 9000
          targetPort: 9000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: lintel
    spec:
      selector:
        matchLabels:
          app: lintel
      template:
        metadata:
          labels:
            app: lintel
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: plugins
              configMap:
                name: lintel-plugins
                defaultMode: 493
          containers:
            - name: server
              image: node:slim
              command:
                - sh
                - -c
                - |
                  /usr/local/place-plugins.sh
                  exec node -e 'require("http").createServer((q, r) => r.end("up")).listen(9000)'
              env:
                - name: PATH
                  value: /usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
              ports:
                - name: main
                  containerPort: 9000
              readinessProbe:
                httpGet:
                  path: /
                  port: 9000
                periodSeconds: 3
              volumeMounts:
                - name: plugins
                  mountPath: /usr/local
              imagePullPolicy: IfNotPresent
