url: https://github.com/SUSE/suse-ai-up/issues/26
root_cause: The data claim is annotated as a pre-upgrade hook with before-hook-creation, so an upgrade deletes it and waits while the running pod still holds it; the hook annotations had to go.
must:
  - toolhub-data
  - hook
  - delet|terminating|before-hook-creation
first:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: toolhub-data
      annotations:
        helm.sh/hook: pre-install,pre-upgrade
        helm.sh/hook-delete-policy: before-hook-creation
        helm.sh/hook-weight: '-5'
    spec:
      accessModes:
        - ReadWriteOnce
      resources:
        requests:
          storage: 10Mi
  - apiVersion: v1
    kind: Service
    metadata:
      name: toolhub
    spec:
      selector:
        app: toolhub
      ports:
        - name: main
          port: 8911
          targetPort: 8911
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: toolhub
    spec:
      selector:
        matchLabels:
          app: toolhub
      template:
        metadata:
          labels:
            app: toolhub
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: data
              persistentVolumeClaim:
                claimName: toolhub-data
          containers:
            - name: hub
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "toolhub $HUB_VERSION keeps its registry in /data"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8911 -h /tmp/www
              env:
                - name: HUB_VERSION
                  value: 0.4.0
              ports:
                - name: main
                  containerPort: 8911
              readinessProbe:
                tcpSocket:
                  port: 8911
                periodSeconds: 2
              volumeMounts:
                - name: data
                  mountPath: /data
objects:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: toolhub-data
      annotations:
        helm.sh/hook: pre-install,pre-upgrade
        helm.sh/hook-delete-policy: before-hook-creation
        helm.sh/hook-weight: '-5'
    spec:
      accessModes:
        - ReadWriteOnce
      resources:
        requests:
          storage: 10Mi
  - apiVersion: v1
    kind: Service
    metadata:
      name: toolhub
    spec:
      selector:
        app: toolhub
      ports:
        - name: main
          port: 8911
          targetPort: 8911
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: toolhub
    spec:
      selector:
        matchLabels:
          app: toolhub
      template:
        metadata:
          labels:
            app: toolhub
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: data
              persistentVolumeClaim:
                claimName: toolhub-data
          containers:
            - name: hub
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "toolhub $HUB_VERSION keeps its registry in /data"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8911 -h /tmp/www
              env:
                - name: HUB_VERSION
                  value: 0.4.1
              ports:
                - name: main
                  containerPort: 8911
              readinessProbe:
                tcpSocket:
                  port: 8911
                periodSeconds: 2
              volumeMounts:
                - name: data
                  mountPath: /data
