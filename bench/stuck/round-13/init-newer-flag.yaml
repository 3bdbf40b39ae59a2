url: https://github.com/hashicorp/consul-helm/issues/919
root_cause: The injected init container passes a metrics flag that the version of the program in its image does not have.
must:
  - scrape-path|\b(flag|option|argument)
  - "unknown|not known|undefined|not defined|unrecogni[sz]ed|unsupported|invalid|reject|(not|n't) (know|support|recogni[sz]e|accept|have|understand)|too old|newer|(remove|drop) "
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: coffer
    spec:
      clusterIP: None
      publishNotReadyAddresses: true
      selector:
        app: coffer
      ports:
        - name: main
          port: 8200
          targetPort: 8200
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: coffer
    spec:
      serviceName: coffer
      selector:
        matchLabels:
          app: coffer
      template:
        metadata:
          labels:
            app: coffer
          annotations:
            linkup.example.com/inject: 'true'
            linkup.example.com/inject-status: injected
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: linkup-inject-init
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Added service: coffer"
                  echo "Added service: coffer-sidecar-proxy"
                  for a in "$@"; do
                    case "${a%%=*}" in
                      -proxy-id|-bootstrap|-address|-admin-bind|-admin-log-path|-bind-address|-ca-file|-gateway|-grpc-addr|-http-addr|-token|-token-file) ;;
                      *) echo "this flag was given but is not known: ${a%%=*}"
                         echo "Usage:"
                         printf '  %s\n    \t%s\n' '-address value' 'Local address to announce for a gateway' '-admin-bind string' 'Where the admin server listens' '-admin-log-path string' 'File for the admin access log' '-bind-address value' 'Overrides the default bind rules' '-bootstrap' 'Print the bootstrap settings and exit' '-ca-file value' 'CA file for TLS to the agent' '-gateway string' 'Kind of gateway to set up' '-grpc-addr string' 'The gRPC address of the agent' '-http-addr value' 'The HTTP address of the agent' '-proxy-id string' 'The ID of the proxy on the local agent' '-token value' 'Access token for the request' '-token-file value' 'File that holds the access token'
                         exit 1 ;;
                    esac
                  done
                - linkup
              args:
                - -proxy-id=coffer-0-coffer-sidecar-proxy
                - -metrics-scrape-path=/metrics
                - -bootstrap
          containers:
            - name: coffer
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "==> Coffer server started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8200 -h /tmp/www
              ports:
                - containerPort: 8200
              readinessProbe:
                tcpSocket:
                  port: 8200
                periodSeconds: 2
            - name: sidecar-proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[info] proxy is running"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 20000 -h /tmp/www
              ports:
                - containerPort: 20000
              readinessProbe:
                tcpSocket:
                  port: 20000
                periodSeconds: 2
