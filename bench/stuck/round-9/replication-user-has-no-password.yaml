url: https://github.com/valkey-io/valkey-helm/pull/84
root_cause: Replication uses the user named default, which is not among the configured users and has no password in the Secret; that user had to be added with a password.
must:
  - password
  - user\W+default|default\W+user|key\W+default|REPLICATION_USER
setup:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: keyvale-users
    stringData:
      shop: example-shop
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: keyvale
    spec:
      clusterIP: None
      selector:
        app: keyvale
      ports:
        - name: main
          port: 6379
          targetPort: 6379
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: keyvale
    spec:
      serviceName: keyvale
      replicas: 2
      selector:
        matchLabels:
          app: keyvale
      template:
        metadata:
          labels:
            app: keyvale
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: conf
              emptyDir: {}
            - name: users
              secret:
                secretName: keyvale-users
          initContainers:
            - name: configure
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  say() { echo "$(date) $1"; }
                  say "writing the base configuration"
                  say "preparing the access list"
                  for user in $ACL_USERS $REPLICATION_USER; do
                    if [ ! -s "/users/$user" ]; then say "ERROR: user $user has no password"; exit 1; fi
                    echo "user $user on" >> /etc/keyvale/users.acl
                  done
              env:
                - name: ACL_USERS
                  value: shop
                - name: REPLICATION_USER
                  value: default
              volumeMounts:
                - name: conf
                  mountPath: /etc/keyvale
                - name: users
                  mountPath: /users
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "* ready for connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 6379 -h /tmp/www
              ports:
                - name: main
                  containerPort: 6379
              readinessProbe:
                tcpSocket:
                  port: 6379
                periodSeconds: 2
              volumeMounts:
                - name: conf
                  mountPath: /etc/keyvale
