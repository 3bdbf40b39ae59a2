url: https://github.com/deckhouse/deckhouse/issues/105
root_cause: The auth proxy discovers its identity provider through a public name that pods cannot reach, and exits; discovery had to be skipped.
must:
  - login\.corp\.test
  - resolve|DNS|no such host|reach|discovery
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: doorman-idp
    spec:
      selector:
        app: doorman-idp
      ports:
        - name: main
          port: 5556
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: doorman-idp
    spec:
      selector:
        matchLabels:
          app: doorman-idp
      template:
        metadata:
          labels:
            app: doorman-idp
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: idp
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=listening on :5556, issuer https://login.corp.test/"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 5556 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5556
              readinessProbe:
                tcpSocket:
                  port: 5556
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: doorman-proxy
    spec:
      selector:
        app: doorman-proxy
      ports:
        - name: main
          port: 4180
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: doorman-proxy
    spec:
      selector:
        matchLabels:
          app: doorman-proxy
      template:
        metadata:
          labels:
            app: doorman-proxy
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  say() { echo "[$(date '+%Y/%m/%d %T')] $1"; }
                  say "WARNING: cookies are not bound to a domain"
                  if [ "$SKIP_DISCOVERY" != true ]; then
                    say "Asking the issuer for its OIDC settings"
                    host=${ISSUER_URL#https://}; host=${host%/}
                    if ! timeout 4 nslookup "$host" >/dev/null 2>&1; then
                      say "ERROR: the provider could not be set up: Get \"${ISSUER_URL}.well-known/openid-configuration\": dial tcp: lookup $host: no such host"
                      exit 1
                    fi
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 4180 -h /tmp/www
              env:
                - name: ISSUER_URL
                  value: https://login.corp.test/
                - name: SKIP_DISCOVERY
                  value: 'false'
              ports:
                - name: main
                  containerPort: 4180
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 4180
                periodSeconds: 2
