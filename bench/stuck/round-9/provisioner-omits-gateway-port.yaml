url: https://github.com/grafana/loki/pull/9898
root_cause: The gateway's Service port was overridden to 8080, but the provisioning hook's URL names no port and so goes to 80; the URL had to carry the Service's port.
must:
  - \b80\b
  - \b8080\b
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: logbarn-gateway
    spec:
      selector:
        app: logbarn-gateway
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: logbarn-gateway
    spec:
      selector:
        matchLabels:
          app: logbarn-gateway
      template:
        metadata:
          labels:
            app: logbarn-gateway
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "entrypoint: no extra scripts to run"
                  echo "[warn] the user directive only counts for a root master process, ignored"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: logbarn-provisioner
      annotations:
        helm.sh/hook: post-install
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      backoffLimit: 6
      template:
        metadata:
          labels:
            job: logbarn-provisioner
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
            - name: provisioner
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=\"setting up tenants\" count=1"
                  if ! timeout 4 wget -q -O /dev/null "$ADMIN_URL/health" 2>/dev/null; then
                    echo "level=error msg=\"could not create the tenant\" tenant=team-a err=\"request to $ADMIN_URL/admin/v3/tenants got no answer\""
                    exit 1
                  fi
                  echo "level=info msg=done"
              env:
                - name: ADMIN_URL
                  value: http://logbarn-gateway.@NS@.svc.cluster.local
