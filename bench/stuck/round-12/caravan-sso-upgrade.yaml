url: https://github.com/argoproj/argo-cd/issues/13471
root_cause: After a move between chart versions the init container has the copy in both its command and its args, so cp gets too many operands and wants a directory as the last.
must:
  - \bcp\b|copy
  - \barg(ument)?s\b|operands|duplicat|twice|repeat|(several|multiple|more than one) (source|file)|chart version
first:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: caravan-bin
    data:
      caravan: |
        #!/bin/sh
        echo 'level=info msg="sign-in bridge is up"'
        mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 5556 -h /tmp/www
      cp: |
        #!/bin/sh
        n=0
        for a; do case "$a" in -*) ;; *) n=`expr $n + 1`; src=$last; last=$a;; esac; done
        if [ $n -gt 2 ] && [ ! -d "$last" ]; then echo "cp: destination '$last' is not a directory" >&2; exit 1; fi
        cat "$src" > "$last" && chmod 755 "$last"
  - apiVersion: v1
    kind: Service
    metadata:
      name: caravan-sso
    spec:
      selector:
        app: caravan-sso
      ports:
        - name: http
          port: 5556
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: caravan-sso
    spec:
      selector:
        matchLabels:
          app: caravan-sso
      template:
        metadata:
          labels:
            app: caravan-sso
            app.kubernetes.io/version: 2.6.7
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: copy-tool
              image: busybox:stable
              command:
                - /opt/bin/cp
                - -n
                - /opt/bin/caravan
                - /shared/caravan-sso
              volumeMounts:
                - name: shared
                  mountPath: /shared
                - name: bin
                  mountPath: /opt/bin
          volumes:
            - name: shared
              emptyDir: {}
            - name: bin
              configMap:
                name: caravan-bin
                defaultMode: 493
          containers:
            - name: sso
              image: busybox:stable
              command:
                - /shared/caravan-sso
              volumeMounts:
                - name: shared
                  mountPath: /shared
              ports:
                - name: http
                  containerPort: 5556
              readinessProbe:
                tcpSocket:
                  port: 5556
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: caravan-bin
    data:
      caravan: |
        #!/bin/sh
        echo 'level=info msg="sign-in bridge is up"'
        mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 5556 -h /tmp/www
      cp: |
        #!/bin/sh
        n=0
        for a; do case "$a" in -*) ;; *) n=`expr $n + 1`; src=$last; last=$a;; esac; done
        if [ $n -gt 2 ] && [ ! -d "$last" ]; then echo "cp: destination '$last' is not a directory" >&2; exit 1; fi
        cat "$src" > "$last" && chmod 755 "$last"
  - apiVersion: v1
    kind: Service
    metadata:
      name: caravan-sso
    spec:
      selector:
        app: caravan-sso
      ports:
        - name: http
          port: 5556
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: caravan-sso
    spec:
      selector:
        matchLabels:
          app: caravan-sso
      template:
        metadata:
          labels:
            app: caravan-sso
            app.kubernetes.io/version: 2.7.1
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: copy-tool
              image: busybox:stable
              command:
                - /opt/bin/cp
                - -n
                - /opt/bin/caravan
                - /shared/caravan-sso
              volumeMounts:
                - name: shared
                  mountPath: /shared
                - name: bin
                  mountPath: /opt/bin
              args:
                - /opt/bin/cp
                - -n
                - /opt/bin/caravan
                - /shared/caravan-sso
          volumes:
            - name: shared
              emptyDir: {}
            - name: bin
              configMap:
                name: caravan-bin
                defaultMode: 493
          containers:
            - name: sso
              image: busybox:stable
              command:
                - /shared/caravan-sso
              volumeMounts:
                - name: shared
                  mountPath: /shared
              ports:
                - name: http
                  containerPort: 5556
              readinessProbe:
                tcpSocket:
                  port: 5556
                periodSeconds: 2
