export default {
  // `npm run agent` starts a scripted agent on this port. Put your own server's address here.
  server: { proxy: { '/api': 'http://127.0.0.1:8787' } },
  // The package is linked from this repository, which has its own copy of React.
  resolve: { dedupe: ['react', 'react-dom'] },
}
