url: https://github.com/jupyterhub/helm-chart/issues/86
root_cause: The hub's cookie secret is not a hexadecimal string; it had to be made anew as one.
must:
  - cookie.?secret
  - hex
objects:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: hub-secret
    stringData:
      hub.cookie-secret: <put-the-random-string-here>
  - apiVersion: v1
    kind: Service
    metadata:
      name: proxy
    spec:
      selector:
        app: proxy
      ports:
        - name: main
          port: 8000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: proxy
    spec:
      selector:
        matchLabels:
          app: proxy
      template:
        metadata:
          labels:
            app: proxy
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "info: proxying *:8000, with no default target"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8000
              readinessProbe:
                tcpSocket:
                  port: 8000
                periodSeconds: 3
  - apiVersion: v1
    kind: Service
    metadata:
      name: hub
    spec:
      selector:
        app: hub
      ports:
        - name: main
          port: 8081
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: hub
    spec:
      selector:
        matchLabels:
          app: hub
      template:
        metadata:
          labels:
            app: hub
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: hub
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[I $(date '+%F %T') Classhub app:702] The cookie secret comes from the variable HUB_COOKIE_SECRET"
                  if echo "$HUB_COOKIE_SECRET" | grep -q '[^0-9a-fA-F]'; then
                    echo "[E $(date '+%F %T') Classhub app:1490]"; echo "    Traceback (most recent call last):"
                    printf '      File "/usr/lib/python3/classhub/app.py", line %s, in %s\n        %s\n' 1487 launch 'await self.prepare(args)' 1270 prepare 'self.load_keys()' 704 load_keys 'key = binascii.unhexlify(raw)'
                    echo "    binascii.Error: a character is not a hexadecimal digit"; echo
                    echo "user.storage.kind dynamic"; echo "user.storage.size 10Gi"; echo "login.kind none"
                    exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8081 -h /tmp/www
              env:
                - name: HUB_COOKIE_SECRET
                  valueFrom:
                    secretKeyRef:
                      name: hub-secret
                      key: hub.cookie-secret
              ports:
                - name: main
                  containerPort: 8081
              readinessProbe:
                tcpSocket:
                  port: 8081
                periodSeconds: 3
